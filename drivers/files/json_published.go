package files

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/drivers/files/internal/json"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

// publishedJSON takes JSON files to have the published keys, so that they are read only once. JSON has no header,
// so the rows are checked as they are read, and any surprise has the files surveyed after all.
type publishedJSON struct{ *jsonFormat }

// canPresumeKeys reports whether the catalog knows every key that the files should have, and they could be read again.
func (o options) canPresumeKeys(inputs []*input.Input) bool {
	if !o.readsOnce || o.published.Kind != schema.JSONSource {
		return false
	}
	isStream := func(in *input.Input) bool { return in.IsStream }
	return !slices.ContainsFunc(inputs, isStream) && !slices.ContainsFunc(o.published.Columns, o.needsSurvey)
}

// needsSurvey holds for a column with keys that the catalog does not list, which the profiles' drops are checked
// against, and for one that today's settings would not give under its name.
func (o options) needsSurvey(c schema.Column) bool {
	path := pathOf(c)
	isNestedAsText := !c.Type.Kind.IsNested() && slices.Contains([]string{"object", "array", "mixed"}, c.Native)
	isFlattenedOtherwise := (len(path) > 1 && !o.Flatten) || (c.Type.Kind == schema.Struct && o.Flatten)
	return holdsJSON(c.Type) || isNestedAsText || isFlattenedOtherwise || c.Name != strings.Join(path, "_")
}

func holdsJSON(t schema.Type) bool {
	if t.Elem != nil {
		return holdsJSON(*t.Elem)
	}
	isInField := func(f schema.Field) bool { return holdsJSON(f.Type) }
	return t.Kind == schema.JSON || slices.ContainsFunc(t.Fields, isInField)
}

// pathOf returns the keys that lead from a row to a column's value.
func pathOf(c schema.Column) []string {
	if c.Origin != nil {
		return c.Origin
	}
	return []string{c.Name}
}

func (p publishedJSON) survey(_ context.Context, in *input.Input) (file, error) {
	return publishedJSONFile{&jsonFile{jsonFormat: p.jsonFormat, in: in}}, nil
}

func (p publishedJSON) types() []schema.Column { return nil }

func (p publishedJSON) describe(table *schema.Table) error {
	table.Columns, table.NullValues = slices.Clone(p.published.Columns), p.NullValues
	p.paths = make(map[string][]string, len(table.Columns))
	for _, c := range table.Columns {
		p.paths[c.Name] = pathOf(c)
	}
	return nil
}

// publishedJSONFile is one of which nothing has been read.
type publishedJSONFile struct{ *jsonFile }

func (publishedJSONFile) join() (summary, error) { return summary{}, nil }

func (f publishedJSONFile) read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	columns := f.columnsOf(scan)
	for _, c := range f.published.Columns {
		columns.Expect(pathOf(c), c.Type)
	}
	err := f.eachBlock(ctx, func(block jsonBlock) error {
		return fillBlock(rows, len(block.Text), func(rows *export.Rows) error {
			return f.in.Explain(f.fillUnchecked(block, columns, rows))
		})
	})
	if err != nil {
		return err
	}
	return rows.Notice(func() ([]schema.Finding, error) {
		if !columns.HasMetAll() {
			return nil, project.ErrNotAsPublished
		}
		return nil, nil
	})
}

func (f publishedJSONFile) fillUnchecked(block jsonBlock, columns *json.Columns, rows *export.Rows) error {
	// Rows cannot be taken back once they are appended, so bad ones are looked for first.
	ignore := func([][]byte, int64) error { return nil }
	mustSift := f.setsRowsAside && columns.Split(block.Block, ignore) != nil
	err := f.fill(block, mustSift, columns, rows)
	if errors.Is(err, json.ErrUnexpected) || errors.Is(err, json.ErrBadRow) {
		return project.ErrNotAsPublished
	}
	return err
}
