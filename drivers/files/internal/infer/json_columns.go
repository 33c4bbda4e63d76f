package infer

import (
	"fmt"
	"slices"

	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/schema"
)

// Keys returns those of the rows, in the order of their columns.
func (d *Documents) Keys() []string { return d.root.keys() }

// Types returns a column for each key, with no more than its name and types.
func (d *Documents) Types() []schema.Column {
	keys := d.Keys()
	columns := make([]schema.Column, len(keys))
	for i, key := range keys {
		v := &d.root.fields[key].value
		columns[i] = typed(schema.String)
		if d.rules.infers {
			columns[i] = v.column(d.rules)
		}
		columns[i].Name, columns[i].Native = key, v.native()
	}
	return columns
}

// Columns returns the columns, and the keys that lead to each. One that was flattened has the last of them as its name.
func (d *Documents) Columns() (columns []schema.Column, paths [][]string, err error) {
	var add func(c schema.Column, path []string)
	add = func(c schema.Column, path []string) {
		path = append(slices.Clip(path), c.Name)
		if !d.Flatten || c.Type.Kind != schema.Struct {
			c.Proven = true
			columns, paths = append(columns, c), append(paths, path)
			return
		}
		for _, field := range c.Members() {
			field.Native = nativeOf(field.Type)
			add(field, path)
		}
	}
	types := d.Types()
	if err := checkWidth(types); err != nil {
		return nil, nil, err
	}
	for _, c := range types {
		v := &d.root.fields[c.Name].value
		c.Nullable, c.Form, c.Fidelity = true, schema.JSONForm, c.Type.Fidelity()
		c.Keys = v.appendKeys(nil, "", d.rules)
		if v.quotesNonFinite(c.Type) {
			c.Advice = &schema.Finding{
				Severity: schema.Warning, Code: "native_type",
				Message: "JSON has no NaN or Infinity, so within json they become strings",
				Fix:     "add accept: [native_type] if that serves",
			}
		}
		add(c, nil)
	}
	return columns, paths, nil
}

func checkWidth(columns []schema.Column) error {
	leaves := Leaves(columns)
	if leaves <= grid.MaxColumns {
		return nil
	}
	return fmt.Errorf("the rows have %d columns with their nested fields, and the limit is %d: "+
		"keep the nested values as text with read: {infer: false}", leaves, grid.MaxColumns)
}

// Leaves counts the columns that some take in a Parquet file, where each nested field is one.
func Leaves(columns []schema.Column) (count int) {
	for _, c := range columns {
		count += leavesOf(c.Type)
	}
	return count
}

func leavesOf(t schema.Type) (count int) {
	if t.Elem != nil {
		return leavesOf(*t.Elem)
	}
	for _, field := range t.Fields {
		count += leavesOf(field.Type)
	}
	return max(count, 1)
}
