package parquet_test

import (
	"bytes"
	"strings"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/typejig/typejig/engine/schema"
)

func TestSpatialColumnsAreLossy(t *testing.T) {
	annotated := func(logical pqschema.LogicalType) pqschema.Node {
		return pqschema.Must(pqschema.NewPrimitiveNodeLogical("g", optional, logical, pq.Types.ByteArray, -1, -1))
	}
	binary, geometry := annotated(pqschema.NoLogicalType{}), annotated(pqschema.GeometryLogicalType{})
	point := group(optional, "g", bare, number(required, "x"), number(required, "y"))
	for name, c := range map[string]struct {
		column pqschema.Node
		geo    string
		want   schema.Fidelity
	}{
		"GeoParquet":           {binary, `{"columns": {"g": {"encoding": "WKB"}}}`, schema.Lossy},
		"GeoParquet's points":  {point, `{"columns": {"g": {}}}`, schema.Lossy},
		"another column":       {binary, `{"columns": {"h": {}}}`, schema.Exact},
		"another use of geo":   {binary, `Europe`, schema.Exact},
		"GEOMETRY":             {geometry, "", schema.Lossy},
		"GEOGRAPHY":            {annotated(pqschema.GeographyLogicalType{}), "", schema.Lossy},
		"GEOMETRY in a struct": {group(optional, "s", bare, geometry), "", schema.Lossy},
	} {
		t.Run(name, func(t *testing.T) {
			var out bytes.Buffer
			writer := file.NewParquetWriter(&out, group(required, "root", bare, c.column).(*pqschema.GroupNode))
			if err := writer.AppendKeyValueMetadata("geo", c.geo); err != nil {
				t.Fatal(err)
			}
			if err := writer.Close(); err != nil {
				t.Fatal(err)
			}
			if got := content(out.Bytes()).columns(t)[0].Fidelity; got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
	t.Run("GeoArrow", func(t *testing.T) {
		const field = `pa.field("g", "binary", metadata={"ARROW:extension:name": "geoarrow.wkb"})`
		const table = `[[b"x"]], schema=pa.schema([` + field + `])`
		if got := fromPyarrow(t, table, "").columns(t)[0].Fidelity; got != schema.Lossy {
			t.Errorf("got %s", got)
		}
	})
}

func TestUnknownLogicalTypes(t *testing.T) {
	// The replacements renumber a member of a union in the footer.
	const date, unknown, nanoseconds = "\x4c\x6c\x00\x00", "\x4c\x9c\x00\x00", "\x1c\x3c\x00\x00"
	for name, c := range map[string]struct{ values, old, replacement, want string }{
		"with an older annotation": {"pa.array([1], pa.date32())", date, unknown, `"1970-01-02"`},
		"in a struct":              {"[{'t': pa.scalar(1, pa.date32())}]", date, unknown, `{"t":"1970-01-02"}`},
		"a unit of time":           {"pa.array([1], pa.timestamp('ns'))", nanoseconds, "\x1c\x4c\x00\x00", "1"},
		"with no other annotation": {"pa.array([b'0123456789abcdef'], pa.uuid())", "\x6c\xec\x00", "\x6c\x9c\x00",
			`"30313233343536373839616263646566"`},
	} {
		t.Run(name, func(t *testing.T) {
			file := fromPyarrow(t, `{"before": [1], "v": `+c.values+`, "after": ["a"]}`, "")
			file = file.replaced(t, c.old, c.replacement)
			file.expect(t, "1 "+c.want+` "a"`)
			for _, column := range file.columns(t) {
				warned := column.Advice != nil && strings.Contains(column.Advice.Message, "logical type")
				if warned != (column.Name == "v") {
					t.Errorf("%s has the advice %v", column.Name, column.Advice)
				}
			}
		})
	}
}

func BenchmarkDescribeWideFile(b *testing.B) {
	file := fromPyarrow(b, `{"s": [{"f%d" % i: 1 for i in range(25000)}],
		**{"c%d" % i: [1] for i in range(25000)}}`, "")
	for b.Loop() {
		file.columns(b)
	}
}
