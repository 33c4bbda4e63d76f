package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
)

//go:embed check.html
var checkPage string

// CheckHTML prints one page that needs nothing else, for a review.
func CheckHTML(w io.Writer, exports []*project.Export, targets []*dialect.Dialect, coverage *profile.Coverage) error {
	page, err := template.New("").Funcs(template.FuncMap{
		"deciders": deciders, "nullability": nullability, "count": Count[int], "read": readPlanOf,
		"note": noteOnRule, "dropped": droppedColumns,
		"planFor": func(e *project.Export, d *dialect.Dialect) *dialect.Plan {
			if i := slices.IndexFunc(e.Plans, func(p *dialect.Plan) bool { return p.Dialect == d }); i >= 0 {
				return e.Plans[i]
			}
			return nil
		},
		"sql": func(plan *dialect.Plan) string {
			sql, err := plan.Render(dialect.Load)
			if err != nil {
				return "-- " + err.Error()
			}
			return sql
		},
	}).Parse(checkPage)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Exports  []*project.Export
		Targets  []*dialect.Dialect
		Coverage *profile.Coverage
	}{exports, targets, coverage})
}
