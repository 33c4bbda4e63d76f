package profile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/testenv"
)

var anyName = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.SampledFrom([]string{
		"a", "B", "_", "é", "😀", " ", ".", ",", "-", "${", "\n", "\x00", "xmin", "OID", "_file_", "_FILE.",
		strings.Repeat("x", 63), strings.Repeat("ü", 64), strings.Repeat("y", 300),
	})
	return strings.Join(rapid.SliceOfN(piece, 1, 3).Draw(t, "pieces"), "")
}).Filter(func(name string) bool { return strings.TrimSpace(name) != "" })

func drawType(t *rapid.T, depth int) schema.Type {
	kinds := schema.Kinds()
	if depth > 2 {
		kinds = slices.DeleteFunc(kinds, schema.Kind.IsNested)
	}
	typ := schema.Type{Kind: rapid.SampledFrom(kinds).Draw(t, "kind")}
	switch {
	case typ.Kind == schema.Decimal:
		typ.Precision = rapid.SampledFrom([]int{9, 38, 39, 65, 66, 76}).Draw(t, "precision")
		typ.Scale = min(typ.Precision, rapid.SampledFrom([]int{0, 30, 31, 37, 38, 39}).Draw(t, "scale"))
	case typ.Kind.HasLength():
		typ.Length = rapid.SampledFrom([]int{0, 10, 60, 255, 300, 2000, 16000, 70000}).Draw(t, "length")
	case typ.Kind == schema.List:
		typ.Elem = new(drawType(t, depth+1))
	case typ.Kind == schema.Struct:
		for _, name := range rapid.SliceOfNDistinct(anyName, 1, 3, strings.ToLower).Draw(t, "fields") {
			typ.Fields = append(typ.Fields, schema.Field{Name: name, Type: drawType(t, depth+1)})
		}
		for range rapid.SampledFrom([]int{0, 0, 0, 16}).Draw(t, "wrappers") {
			typ = schema.Type{Kind: schema.Struct, Fields: []schema.Field{{Name: "w", Type: typ}}}
		}
	}
	return typ
}

func drawTable(t *rapid.T) schema.Table {
	table := schema.Table{Kind: schema.PostgresSource, Name: anyName.Filter(hasNoNUL).Draw(t, "table")}
	keys := rapid.IntRange(0, 4).Draw(t, "keys")
	for i, name := range rapid.SliceOfNDistinct(anyName, 1, 6, strings.ToLower).Draw(t, "columns") {
		table.Columns = append(table.Columns, schema.Column{Name: name, Type: drawType(t, 0), Nullable: i >= keys})
		if i < keys {
			table.PrimaryKey = append(table.PrimaryKey, name)
		}
	}
	filler := schema.Type{Kind: schema.String, Length: rapid.SampledFrom([]int{60, 255}).Draw(t, "filler")}
	for i := range rapid.SampledFrom([]int{0, 0, 0, 0, 0, 70}).Draw(t, "fillers") {
		table.Columns = append(table.Columns, schema.Column{Name: fmt.Sprint("c", i), Type: filler, Nullable: true})
	}
	return table
}

func hasNoNUL(name string) bool { return !strings.Contains(name, "\x00") }

func TestFitProfilesMendEveryFailureAndNothingElse(t *testing.T) {
	dialects, err := dialect.NewLibrary()
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range dialects.Names() {
		d, _ := dialects.Get(target)
		fit := profilesOf(t, []string{"fit-" + target})
		t.Run(target, func(t *testing.T) {
			testenv.Property(t, func(t *rapid.T) {
				table := drawTable(t)
				before, was := planned(t, d, Request{Table: table})
				after, is := planned(t, d, Request{Table: table, Profiles: fit, Dialects: dialects})
				if faults := slices.Concat(after.Findings, is.Findings); schema.HasErrors(faults) {
					t.Fatalf("it leaves %v", faults)
				}
				if len(was.Findings) == 0 && after.TargetName.Table != table.Name {
					t.Fatalf("it renames the table to %q", after.TargetName.Table)
				}
				keys := len(table.PrimaryKey)
				for i, spec := range was.Columns {
					old, now := before.Layout.Columns[i], after.Layout.Columns[i]
					// The columns of a row, and those of a key, fit together or not at all.
					isInBadKey := i < keys && slices.ContainsFunc(was.Columns[:keys], fails)
					sharesAFault := len(was.Exceeded) > 0 || isInBadKey
					hasFitted := !fails(spec) && !asksForAType(spec) && !sharesAFault
					if hasFitted && (old.Name != now.Name || !old.Type.Equal(now.Type)) {
						t.Fatalf("it makes %q %s of %q %s: %+v", now.Name, now.Type, old.Name, old.Type, spec)
					}
				}
			})
		})
	}
}

func fails(spec dialect.Spec) bool { return spec.Status == dialect.Fail }

// asksForAType reports whether a target would refuse or change some of a column's values.
func asksForAType(spec dialect.Spec) bool {
	namesAFix := strings.Contains(spec.Note, "set type") || strings.Contains(spec.Note, "the profile fit-")
	return spec.Status == dialect.Warn && namesAFix
}

func planned(t *rapid.T, d *dialect.Dialect, request Request) (*Result, *dialect.Plan) {
	result := Resolve(request)
	plan, err := d.Plan(dialect.Table{Name: result.TargetName.Table, Layout: result.Layout})
	if err != nil {
		t.Fatal(err)
	}
	return result, plan
}
