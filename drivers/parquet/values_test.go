package parquet_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/typejig/typejig/internal/testenv"
)

func TestValues(t *testing.T) {
	const delta = "use_dictionary=False, column_encoding='DELTA_BYTE_ARRAY'"
	const decimals = `pa.array([Decimal("-1.25"), None, Decimal("300.00")], %s)`
	for name, c := range map[string]struct{ values, options, want string }{
		"a decimal in deltas":      {fmt.Sprintf(decimals, "pa.decimal128(9, 2)"), delta, "-1.25 null 300.00"},
		"a wide decimal in deltas": {fmt.Sprintf(decimals, "pa.decimal256(76, 2)"), delta, "-1.25 null 300.00"},
		"a decimal as an integer": {
			fmt.Sprintf(decimals, "pa.decimal128(9, 2)"), "store_decimal_as_integer=True", "-1.25 null 300.00",
		},
		"fixed bytes in deltas": {`pa.array([b"ab", b"ac"], pa.binary(2))`, delta, `"6162" "6163"`},
		"uint8":                 {"pa.array([255], pa.uint8())", "", "255"},
		"uint32":                {"pa.array([2**32 - 1], pa.uint32())", "", "4294967295"},
		"uint64":                {"pa.array([2**64 - 1], pa.uint64())", "", "18446744073709551615"},
		"int16":                 {"pa.array([-32768], pa.int16())", "", "-32768"},
		"float16": {
			"pa.array([-1.5, 65504, 2**-15, -2**-24]).cast(pa.float16())", "",
			"-1.5 65504 0.000030517578 -5.9604645e-8",
		},
		"a list of NULLs": {"[[None], None]", "", "[null] null"},
	} {
		t.Run(name, func(t *testing.T) { fromPyarrow(t, `{"v": `+c.values+`}`, c.options).expect(t, c.want) })
	}
}

func TestVariants(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	testenv.DuckDB(t, "", "COPY (SELECT unnest([NULL, 5::VARIANT]) AS v) TO '"+path+"'")
	load(t, path).expect(t, `null {"metadata":"110000","value":null,"typed_value":5}`)
}

func TestEncodingsAgree(t *testing.T) {
	const table = `{
		name: pa.array([None if i % 7 == 0 or 3000 < i < 6000 else value(i * 7919 % 10007) for i in range(9000)], type)
		for name, type, value in [
			("i", pa.int32(), lambda n: n - 5000), ("l", pa.int64(), lambda n: n ** 4), ("f", pa.float64(), float),
			("s", pa.string(), lambda n: "k%d" % n), ("b", pa.bool_(), lambda n: n % 3 == 0),
			("d", pa.decimal128(30, 1), lambda n: Decimal(5000 - n) ** 7),
			("m", pa.map_(pa.string(), pa.list_(pa.int8())), lambda n: [(str(k), [k, None] * k) for k in range(n % 4)]),
		]}`
	const smallPages = "data_page_size=700, write_batch_size=97, row_group_size=7000, "
	const delta = `use_dictionary=False, column_encoding={"i": "DELTA_BINARY_PACKED", "l": "DELTA_BINARY_PACKED",
		"s": "DELTA_BYTE_ARRAY", "d": "DELTA_BYTE_ARRAY", "b": "RLE", "m.key_value.key": "DELTA_BYTE_ARRAY"}`
	want, err := fromPyarrow(t, table, "use_dictionary=False").spell(t)
	if err != nil {
		t.Fatal(err)
	}
	for name, options := range map[string]string{
		"dictionaries":              "compression='zstd'",
		"dictionaries that fill up": smallPages + "dictionary_pagesize_limit=2000, compression='brotli'",
		"v2 pages":                  smallPages + "data_page_version='2.0', write_page_checksum=True",
		"deltas":                    delta,
		"deltas in v2 pages":        smallPages + "data_page_version='2.0', " + delta,
		"split bytes": smallPages + `use_dictionary=False, column_encoding={"s": "DELTA_LENGTH_BYTE_ARRAY",
			**dict.fromkeys("ilfd", "BYTE_STREAM_SPLIT")}`,
	} {
		t.Run(name, func(t *testing.T) { fromPyarrow(t, table, options).expect(t, want) })
	}
}
