package dialect

import (
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

func TestConstrain(t *testing.T) {
	library, err := NewLibrary()
	if err != nil {
		t.Fatal(err)
	}
	indexes := func(columns ...string) (c schema.Constraints) {
		for _, names := range columns {
			c.Indexes = append(c.Indexes, schema.Index{Name: "i", Columns: strings.Fields(names)})
		}
		return c
	}
	layout := schema.Layout{}
	long := strings.Repeat("x", 60)
	for _, name := range []string{"a", "b", "a_b", long} {
		column := schema.Column{Name: name, Type: schema.Type{Kind: schema.Int32}}
		layout.Columns = append(layout.Columns, schema.Unchanged(column))
	}
	for _, c := range []struct {
		name, target     string
		wanted, existing schema.Constraints
		want             []string
	}{
		{"named after its columns", "postgres", indexes("a b"), indexes(), []string{`"t_a_b_idx" ON`}},
		{"two of one name", "postgres", indexes("a b", "a_b"), indexes(), []string{`"t_a_b_idx"`, `"t_a_b_`}},
		{"a long name", "postgres", indexes(long), indexes(), []string{`"t_` + long[:50]}},
		{"there under another name", "postgres", indexes("a", "b"), indexes("a"), []string{`"t_b_idx"`}},
		{"no statement", "trino", indexes("a"), indexes(), []string{"the trino template has no index"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			d, _ := library.Get(c.target)
			plan, _ := d.Plan(Table{Name: "t", Layout: layout})
			table := Constrained{Plan: plan, Constraints: c.wanted, Existing: Existing{Constraints: c.existing}}
			got, err := d.Constrain([]Constrained{table})
			if err != nil || len(got) != len(c.want) {
				t.Fatalf("got %+v, %v", got, err)
			}
			names := map[string]bool{}
			for i, constraint := range got {
				text := constraint.SQL + strings.Join(constraint.NotCarried, "")
				name := strings.Split(text, `"`)[1]
				if !strings.Contains(text, c.want[i]) || names[name] || len(name) > 63 {
					t.Errorf("got %s, want %s under a short name of its own", text, c.want[i])
				}
				names[name] = true
			}
		})
	}
}
