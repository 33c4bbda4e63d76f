package vector

import (
	"testing"

	"github.com/apache/arrow-go/v18/arrow/decimal256"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/typejig/typejig/engine/schema"
)

func vectorOf(t *testing.T, spelling string) *Vector {
	t.Helper()
	typ, err := schema.ParseType(spelling)
	if err != nil {
		t.Fatal(err)
	}
	return New(typ)
}

func diff(want, got *Vector) string {
	sameNumber := cmp.Comparer(func(a, b decimal256.Num) bool { return a == b })
	return cmp.Diff(want, got, cmpopts.IgnoreUnexported(Vector{}), cmpopts.EquateEmpty(), sameNumber)
}

// Each case appends a value, a NULL and the value again.
var (
	nulls    = []bool{false, true, false}
	seven    = decimal256.FromI64(7)
	storages = []struct {
		spelling string
		add      func(*Vector)
		want     Vector
	}{
		{"bool", func(v *Vector) { v.AppendBool(true) }, Vector{Null: nulls, Ints: []int64{1, 0, 1}}},
		{"date", func(v *Vector) { v.AppendInt(-3) }, Vector{Null: nulls, Ints: []int64{-3, 0, -3}}},
		{"decimal(18,2)", func(v *Vector) { v.AppendInt(7) }, Vector{Null: nulls, Ints: []int64{7, 0, 7}}},
		{"float32", func(v *Vector) { v.AppendFloat(.5) }, Vector{Null: nulls, Floats: []float64{.5, 0, .5}}},
		{
			"decimal(19,2)",
			func(v *Vector) { v.AppendWide(seven) },
			Vector{Null: nulls, Wide: []decimal256.Num{seven, {}, seven}},
		},
		{
			"string",
			func(v *Vector) { v.AppendBytes([]byte("ab")) },
			Vector{Null: nulls, Bytes: []byte("abab"), Offsets: []int32{0, 2, 2, 4}},
		},
		{
			"list<int8>",
			func(v *Vector) {
				v.Children[0].AppendInt(5)
				v.Children[0].AppendNull()
				v.EndList()
			},
			Vector{
				Null: nulls, Offsets: []int32{0, 2, 2, 4},
				Children: []*Vector{{Null: []bool{false, true, false, true}, Ints: []int64{5, 0, 5, 0}}},
			},
		},
		{
			"struct<a: int8>",
			func(v *Vector) {
				v.Children[0].AppendInt(5)
				v.EndStruct()
			},
			Vector{Null: nulls, Children: []*Vector{{Null: nulls, Ints: []int64{5, 0, 5}}}},
		},
	}
)

func TestEveryValueTakesOnePlace(t *testing.T) {
	for _, c := range storages {
		t.Run(c.spelling, func(t *testing.T) {
			v := vectorOf(t, c.spelling)
			c.add(v)
			v.AppendNull()
			c.add(v)
			if d := diff(&c.want, v); d != "" || v.Len() != 3 {
				t.Errorf("length %d\n%s", v.Len(), d)
			}
		})
	}
}

func TestTruncateLeavesNoTrace(t *testing.T) {
	for _, c := range storages {
		t.Run(c.spelling, func(t *testing.T) {
			v := vectorOf(t, c.spelling)
			c.add(v)
			v.AppendReject("x", "is no value")
			c.add(v)
			v.Truncate(1)
			v.AppendNull()
			c.add(v)
			if d := diff(&c.want, v); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestTruncateDiscardsAnUnfinishedValue(t *testing.T) {
	for spelling, start := range map[string]func(*Vector){
		"string":                   func(v *Vector) { v.Bytes = append(v.Bytes, "half"...) },
		"list<int8>":               func(v *Vector) { v.Children[0].AppendInt(1) },
		"struct<a: int8, b: int8>": func(v *Vector) { v.Children[0].AppendReject("300", "is too large") },
	} {
		t.Run(spelling, func(t *testing.T) {
			v := vectorOf(t, spelling)
			start(v)
			v.Truncate(0)
			if d := diff(vectorOf(t, spelling), v); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestAppendBytesCopies(t *testing.T) {
	v, buffer := vectorOf(t, "binary"), []byte("one")
	v.AppendBytes(buffer)
	v.AppendBytes(nil)
	v.AppendBytes(append(buffer[:0], "two"...))
	for i, want := range []string{"one", "", "two"} {
		if got := string(v.At(i)); got != want || v.Null[i] {
			t.Errorf("value %d is %q (NULL: %t), want %q", i, got, v.Null[i], want)
		}
	}
}

func TestRejectsStandBehindTheirNulls(t *testing.T) {
	v := vectorOf(t, "date")
	v.AppendReject("0000-00-00", "is not real")
	v.AppendNull()
	v.AppendReject("infinity", "is endless")
	for i, want := range []Reject{
		{Row: 0, Text: "0000-00-00", Reason: "is not real"}, {}, {Row: 2, Text: "infinity", Reason: "is endless"},
	} {
		if got, found := v.RejectAt(i); got != want || found != (want.Text != "") || !v.Null[i] {
			t.Errorf("row %d: got %v, %t; want %v behind a NULL", i, got, found, want)
		}
	}
}

func TestRemoveLeavesWhatAppendingTheRestWouldGive(t *testing.T) {
	for _, c := range storages {
		t.Run(c.spelling, func(t *testing.T) {
			got, want := vectorOf(t, c.spelling), vectorOf(t, c.spelling)
			c.add(got)
			got.AppendReject("gone", "is bad")
			got.AppendNull()
			c.add(got)
			got.AppendReject("kept", "is bad")
			c.add(got)
			got.Remove([]bool{true, true, false, false, false, true})

			want.AppendNull()
			c.add(want)
			want.AppendReject("kept", "is bad")
			if d := diff(want, got); d != "" {
				t.Error(d)
			}
		})
	}
}
