package project_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

func TestAFindingPointsAtTheLayerThatHasTheSetting(t *testing.T) {
	const file = `exports:
  - source: shop.sqlite
    table: "u*"
    %s
    tables:
      users: {%s}
      main.users: {%s}`
	for name, c := range map[string]struct{ entry, byName, qualified, want string }{
		"the table's own": {
			entry: "columns: {id: {type: int64}}", byName: "columns: {id: {type: nonsense}}",
			want: "6 /tables/users/columns/id/type",
		},
		"the entry's attribute": {
			entry: "columns: {id: {type: nonsense}}", byName: "columns: {id: {rename: key}}",
			want: "4 /columns/id/type",
		},
		"the middle one of three": {
			entry: "columns: {id: {type: int64}}", byName: "columns: {id: {type: nonsense}}",
			qualified: "columns: {id: {rename: key}}", want: "6 /tables/users/columns/id/type",
		},
		"a merged attribute": {
			entry: "columns: {id: {<<: {type: nonsense}}}", qualified: "columns: {id: {rename: key}}",
			want: "4 /columns/id/type",
		},
		"the entry's key":          {entry: "primary_key: [gone]", want: "4 /primary_key"},
		"the entry's target table": {entry: `target_table: "{{ .Gone }}"`, want: "4 /target_table"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, fmt.Sprintf(file, c.entry, c.byName, c.qualified))
			place := func(f schema.Finding) string {
				return fmt.Sprint(f.Line, " ", strings.TrimPrefix(f.Field, "/exports/0"))
			}
			w.expect("places", list(w.resolve(project.Settings{}, project.Fresh)[0].Findings, place), c.want)
		})
	}
}
