package parquet_test

import (
	"bytes"
	"errors"
	"runtime"
	"testing"

	"github.com/typejig/typejig/drivers/parquet"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

func sizeOf(values *vector.Vector) int {
	size := len(values.Bytes) + 8*len(values.Ints)
	for _, child := range values.Children {
		size += sizeOf(child)
	}
	return size
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestBatchesAreBoundedByDecodedBytes(t *testing.T) {
	const delta = "use_dictionary=False, column_encoding='DELTA_BYTE_ARRAY'"
	const long = `"x" * 200_000`
	for name, c := range map[string]struct {
		values, options string
		rows            int
	}{
		"a dictionary":         {"[" + long + "] * 500", "", 500},
		"shared prefixes":      {"[" + long + " + str(i) for i in range(500)]", delta, 500},
		"fixed bytes":          {"pa.array([" + long + "] * 500, pa.binary(200_000))", "", 500},
		"long lists":           {"pa.repeat(pa.scalar([1] * 20_000), 200)", "", 200},
		"lists of long values": {"[[" + long + "] * 5] * 100", "", 100},
		"tiny rows, then huge": {"[''] * 50_000 + [" + long + "] * 500", "", 50_500},
	} {
		t.Run(name, func(t *testing.T) {
			file := fromPyarrow(t, `{"v": `+c.values+`}`, c.options)
			var rows, largest, held int
			err := file.scan(t, file.columns(t), func(batch []*vector.Vector) {
				rows += batch[0].Len()
				largest = max(largest, sizeOf(batch[0]))
				held = max(held, liveBytes())
			})
			if err != nil || rows != c.rows || largest > 4<<20 || held > 64<<20 {
				t.Errorf("%d rows came in batches of up to %d bytes, with %d held: %v", rows, largest, held, err)
			}
		})
	}
}

func TestOneListIsLimited(t *testing.T) {
	const list = `pa.ListArray.from_arrays([0, 5000], pa.DictionaryArray.from_arrays([0] * 5000, ["x" * 200_000]))`
	fromPyarrow(t, `{"v": `+list+`}`, "").expectFailure(t, `column "v": a list is larger than the limit of 100 MiB`)
}

func BenchmarkReadOwnPart(b *testing.B) {
	source := fromPyarrow(b, `{
		name + str(copy): pa.array([value(i) for i in range(200_000)], type) for copy in range(2)
		for name, type, value in [
			("id", pa.int64(), int), ("at", pa.timestamp("us"), int), ("f", pa.float64(), float),
			("note", pa.string(), lambda n: "a note on %d" % n if n % 9 else None),
			("kind", pa.string(), lambda n: "k%d" % (n % 9)), ("total", pa.decimal128(18, 2), Decimal),
			("tags", pa.list_(pa.int32()), lambda n: [n] * (n % 3)),
		]}`, "")
	columns := source.columns(b)
	var layout schema.Layout
	for _, column := range columns {
		layout.Columns = append(layout.Columns, schema.Unchanged(column))
	}
	var part bytes.Buffer
	writer, err := parquet.Format.NewWriter(&part, layout, export.Encoding{Compression: "snappy"})
	if err != nil {
		b.Fatal(err)
	}
	readErr := source.scan(b, columns, func(batch []*vector.Vector) { err = errors.Join(err, writer.Write(batch)) })
	if err := errors.Join(readErr, err, writer.Close()); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if err := content(part.Bytes()).scan(b, columns, func([]*vector.Vector) {}); err != nil {
			b.Fatal(err)
		}
	}
}
