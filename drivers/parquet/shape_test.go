package parquet_test

import (
	"bytes"
	"errors"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/typejig/typejig/engine/schema"
)

var (
	required, optional, repeated = pq.Repetitions.Required, pq.Repetitions.Optional, pq.Repetitions.Repeated

	bare, asList     = pqschema.ConvertedTypes.None, pqschema.ConvertedTypes.List
	asMap, asEntries = pqschema.ConvertedTypes.Map, pqschema.ConvertedTypes.MapKeyValue
)

func group(repetition pq.Repetition, name string, as pqschema.ConvertedType, fields ...pqschema.Node) pqschema.Node {
	return pqschema.MustGroup(pqschema.NewGroupNodeConverted(name, repetition, fields, as, -1))
}

func number(repetition pq.Repetition, name string) pqschema.Node {
	return pqschema.NewInt32Node(name, repetition, -1)
}

// levels are what a leaf stores.
type levels struct {
	values                 []int32
	definition, repetition []int16
}

// fromLevels writes a file of one column, which pyarrow would not lay out so.
func fromLevels(t testing.TB, column pqschema.Node, leaves ...levels) content {
	t.Helper()
	var out bytes.Buffer
	writer := file.NewParquetWriter(&out, group(required, "root", bare, column).(*pqschema.GroupNode))
	rows := writer.AppendRowGroup() //nolint:staticcheck // it panics where the test would fail
	for _, leaf := range leaves {
		chunk, err := rows.NextColumn()
		if err == nil {
			_, err = chunk.(*file.Int32ColumnChunkWriter).WriteBatch(leaf.values, leaf.definition, leaf.repetition)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(rows.Close(), writer.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestOlderListsAndMaps(t *testing.T) {
	// Each has a row of values, an empty one and a NULL.
	flat := levels{[]int32{7, 8}, []int16{2, 2, 1, 0}, []int16{0, 1, 0, 0}}
	nullable := levels{[]int32{7}, []int16{3, 2, 1, 0}, []int16{0, 1, 0, 0}}
	nested := levels{[]int32{7, 8}, []int16{3, 3, 2, 1, 0}, []int16{0, 2, 1, 0, 0}}
	list := func(inner pqschema.Node) pqschema.Node { return group(optional, "m", asList, inner) }
	a, key, value := number(required, "a"), number(required, "key"), number(optional, "value")
	const entries = `[{"key":7,"value":7},{"key":8,"value":null}]`
	for _, c := range []struct {
		name   string
		column pqschema.Node
		leaves []levels
		want   string
	}{
		{"a repeated leaf", list(number(repeated, "a")), []levels{flat}, `[7,8]`},
		{"a group of two", list(group(repeated, "e", bare, key, value)), []levels{flat, nullable}, entries},
		{"a list in a list", list(group(repeated, "array", asList, number(repeated, "array"))),
			[]levels{nested}, `[[7,8],[]]`},
		{"three levels in two", list(group(repeated, "array", asList, group(repeated, "list", bare, a))),
			[]levels{nested}, `[[7,8],[]]`},
		{"a map in a list", list(group(repeated, "array", asMap, group(repeated, "map", bare, key, a))),
			[]levels{nested, nested}, `[[{"key":7,"a":7},{"key":8,"a":8}],[]]`},
		{"a group of a repeated field", list(group(repeated, "e", bare, number(repeated, "a"))),
			[]levels{nested}, `[{"a":[7,8]},{"a":[]}]`},
		{"a group called array", list(group(repeated, "array", bare, a)), []levels{flat}, `[{"a":7},{"a":8}]`},
		{"a tuple", list(group(repeated, "m_tuple", bare, a)), []levels{flat}, `[{"a":7},{"a":8}]`},
		{"another list's tuple", list(group(repeated, "n_tuple", bare, a)), []levels{flat}, `[7,8]`},
		{"Hive's bag", list(group(repeated, "bag", bare, value)), []levels{nullable}, `[7,null]`},
		{"a map", group(optional, "m", asMap, group(repeated, "map", asEntries, key, value)),
			[]levels{flat, nullable}, entries},
		{"MAP_KEY_VALUE for MAP", group(optional, "m", asEntries, group(repeated, "map", bare, key, value)),
			[]levels{flat, nullable}, entries},
		{"a map without values", group(optional, "m", asMap, group(repeated, "map", asEntries, key)),
			[]levels{flat}, `[7,8]`},
		{"optional keys", group(optional, "m", asMap, group(repeated, "map", bare, number(optional, "key"), a)),
			[]levels{nullable, flat}, `[{"key":7,"a":7},{"key":null,"a":8}]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			fromLevels(t, c.column, c.leaves...).expect(t, c.want+" [] null")
		})
	}
	t.Run("no annotation", func(t *testing.T) {
		fromLevels(t, group(optional, "m", bare, number(repeated, "a")), flat).expect(t, `{"a":[7,8]} {"a":[]} null`)
	})
	t.Run("two levels", func(t *testing.T) { load(t, "testdata/two_level_list.parquet").expect(t, `[[7,8],[9]]`) })
}

func TestLeavesThatDisagree(t *testing.T) {
	column := group(repeated, "m", bare, number(required, "a"), number(required, "b"))
	twoAndOne := levels{[]int32{1, 2, 3}, []int16{1, 1, 1}, []int16{0, 1, 0}}
	oneAndTwo := levels{[]int32{1, 2, 3}, []int16{1, 1, 1}, []int16{0, 0, 1}}
	noneAndTwo := levels{[]int32{2, 3}, []int16{0, 1, 1}, []int16{0, 0, 1}}
	for name, leaves := range map[string][]levels{
		"the first is longer": {twoAndOne, oneAndTwo}, "the first is shorter": {oneAndTwo, twoAndOne},
		"the first is empty": {noneAndTwo, oneAndTwo}, "the second is empty": {oneAndTwo, noneAndTwo},
	} {
		t.Run(name, func(t *testing.T) { fromLevels(t, column, leaves...).expectFailure(t, "damaged") })
	}
}

func TestFieldsAreFoundByName(t *testing.T) {
	column := group(optional, "m", bare, number(required, "a"), number(optional, "b"))
	a, b := levels{[]int32{1, 2}, []int16{1, 0, 1}, nil}, levels{[]int32{3}, []int16{2, 0, 1}, nil}
	file := fromLevels(t, column, a, b)
	for spelling, want := range map[string]string{
		"struct<B: int64, a: int32>": `{"B":3,"a":1} null {"B":null,"a":2}`,
		"struct<c: int32>":           `{"c":null} null {"c":null}`,
		"json":                       `{"a":1,"b":3} null {"a":2,"b":null}`,
	} {
		wanted, err := schema.ParseType(spelling)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := file.spellAs(t, []schema.Column{{Name: "M", Type: wanted, Nullable: true}}); got != want {
			t.Errorf("as %s: got %s and the error %v, want %s", spelling, got, err, want)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	for _, depth := range []int{schema.MaxDepth + 1, 1000} {
		column := number(required, "a")
		for range depth {
			column = group(required, "a", bare, column)
		}
		fromLevels(t, column, levels{values: []int32{1}}).expectFailure(t, "nested deeper than the limit of 64")
	}
}
