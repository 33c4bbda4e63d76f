package postgres

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// onWire writes numbers of fixed sizes as the server does, in network order.
func onWire[Number any](numbers ...Number) []byte {
	wire, err := binary.Append(nil, binary.BigEndian, numbers)
	if err != nil {
		panic(err)
	}
	return wire
}

// numericOnWire follows numeric_send: the value is the sum of groups[i] × 10000^(weight-i).
func numericOnWire(sign uint16, weight int16, scale uint16, groups ...uint16) []byte {
	return slices.Concat(onWire(uint16(len(groups)), uint16(weight), sign, scale), onWire(groups...))
}

func intervalOnWire(months, days int32, micros int64) []byte {
	return slices.Concat(onWire(micros), onWire(days, months))
}

func typeNamed(t *testing.T, name string) schema.Type {
	t.Helper()
	parsed, err := schema.ParseType(name)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// decodeAndSpell returns a value as a file spells it, or "misfit" and the text that stands for it.
func decodeAndSpell(t *testing.T, decode decoder, wanted schema.Type, wire []byte) string {
	t.Helper()
	out := vector.New(wanted)
	decode(wire, out)
	if out.Len() != 1 {
		t.Fatalf("one value became %d", out.Len())
	}
	if reject, found := out.RejectAt(0); found {
		return "misfit " + reject.Text
	}
	return string(convert.NewSpeller(wanted)(nil, out, 0))
}

func TestBinaryNumerics(t *testing.T) {
	const plus, minus, nan, infinity, minusInfinity = 0, 0x4000, 0xC000, 0xD000, 0xF000
	for name, c := range map[string]struct {
		wire       []byte
		into, want string
	}{
		"zero":                 {numericOnWire(plus, 0, 2), "decimal(5,2)", "0.00"},
		"cents":                {numericOnWire(minus, 0, 2, 4321, 900), "decimal(8,2)", "-4321.09"},
		"all the digits":       {numericOnWire(plus, 0, 2, 999, 9900), "decimal(5,2)", "999.99"},
		"a fraction too large": {numericOnWire(plus, 0, 2, 1000, 100), "decimal(5,2)", "misfit 1000.01"},
		"a whole too large":    {numericOnWire(plus, 0, 0, 1000), "decimal(5,2)", "misfit 1000"},
		"never rounded":        {numericOnWire(plus, -1, 3, 1250), "decimal(5,2)", "misfit 0.125"},
		"zeros left out":       {numericOnWire(plus, 2, 0, 8), "decimal(9,0)", "800000000"},
		"a small fraction":     {numericOnWire(plus, -1, 5, 1, 2000), "decimal(5,5)", "0.00012"},
		"five groups":          {numericOnWire(plus, 4, 0, 12, 0, 0, 0, 34), "decimal(18,0)", "120000000000000034"},
		"past an int64":        {numericOnWire(plus, 4, 0, 9999, 0, 0, 0, 2), "decimal(30,0)", "99990000000000000002"},
		"NaN":                  {numericOnWire(nan, 0, 0), "decimal(8,3)", "misfit NaN"},
		"text keeps its scale": {numericOnWire(plus, 0, 3, 7), "string", "7.000"},
		"text with a gap":      {numericOnWire(plus, 0, 11, 3, 0, 0, 10), "string", "3.00000000001"},
		"text far below one":   {numericOnWire(minus, -2, 8, 5), "string", "-0.00000005"},
		"text of zero":         {numericOnWire(plus, 0, 0), "string", "0"},
		"infinity":             {numericOnWire(infinity, 0, 0), "string", "Infinity"},
		"minus infinity":       {numericOnWire(minusInfinity, 0, 0), "string", "-Infinity"},
	} {
		t.Run(name, func(t *testing.T) {
			wanted := typeNamed(t, c.into)
			if got := decodeAndSpell(t, numericDecoder(wanted), wanted, c.wire); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestBinaryValues(t *testing.T) {
	const hour = 3_600_000_000
	const most32, least32, most64, least64 = math.MaxInt32, math.MinInt32, math.MaxInt64, math.MinInt64
	type test struct {
		wire []byte
		want string
	}
	for types, tests := range map[[2]string]map[string]test{
		{"bool", "bool"}:           {"true": {[]byte{1}, "true"}},
		{"int2", "int16"}:          {"the least": {[]byte{0x80, 0}, "-32768"}},
		{"int4", "int32"}:          {"negative": {onWire[int32](-2), "-2"}},
		{"int8", "int64"}:          {"past a double": {onWire[int64](1<<53 + 1), "9007199254740993"}},
		{"float4", "float32"}:      {"a fraction": {onWire[float32](-1.5), "-1.5"}},
		{"float8", "float64"}:      {"NaN is kept": {onWire(math.NaN()), "NaN"}},
		{"money", "decimal(19,2)"}: {"cents": {onWire[int64](-432109), "-4321.09"}},
		{"jsonb", "json"}:          {"unparsed": {[]byte("\x01[9007199254740993]"), "[9007199254740993]"}},
		{"date", "date"}: {
			"the epoch":      {onWire[int32](0), "2000-01-01"},
			"a leap day":     {onWire[int32](31 + 28), "2000-02-29"},
			"400 years back": {onWire[int32](-146097), "1600-01-01"},
			"infinity":       {onWire[int32](most32), "misfit infinity"},
			"minus infinity": {onWire[int32](least32), "misfit -infinity"},
		},
		{"time", "time"}: {
			"the last":     {onWire[int64](24*hour - 1), "23:59:59.999999"},
			"end of a day": {onWire[int64](24 * hour), "misfit 24:00:00"},
		},
		{"timestamptz", "timestamptz"}: {
			"before the epoch": {onWire[int64](-1), "1999-12-31T23:59:59.999999Z"},
			"infinity":         {onWire[int64](most64), "misfit infinity"},
			"minus infinity":   {onWire[int64](least64), "misfit -infinity"},
		},
		{"timestamp", "timestamp"}: {
			"the server's last": {onWire[int64](9223371331200000000 - 1), "misfit 294276-12-31T23:59:59.999999"},
		},
		{"interval", "interval"}: {
			"hours stay hours": {intervalOnWire(0, 0, 2000*hour), "PT2000H"},
			"mixed signs":      {intervalOnWire(1, -2, 3), "P1M-2DT0.000003S"},
			"the most days":    {intervalOnWire(0, most32, 0), "P2147483647D"},
			"infinity":         {intervalOnWire(most32, most32, most64), "misfit infinity"},
			"minus infinity":   {intervalOnWire(least32, least32, least64), "misfit -infinity"},
		},
	} {
		for name, c := range tests {
			t.Run(types[0]+"/"+name, func(t *testing.T) {
				wanted := typeNamed(t, types[1])
				decode := (&typeCatalog{moneyScale: 2}).binaryDecoder(pgType{Name: types[0]}, wanted)
				if got := decodeAndSpell(t, decode, wanted, c.wire); got != c.want {
					t.Errorf("got %s, want %s", got, c.want)
				}
			})
		}
	}
}

func TestBinaryArrays(t *testing.T) {
	const int4, null = 23, -1
	// Each has its dimensions, a flag for NULLs and the element type; a size and a lower bound for each dimension;
	// and a length before each element.
	for name, c := range map[string]struct {
		wire []int32
		want string
	}{
		"empty":          {[]int32{0, 0, int4}, "[]"},
		"with a NULL":    {[]int32{1, 1, int4, 3, 1, 4, 7, null, 4, -8}, "[7,null,-8]"},
		"two dimensions": {[]int32{2, 0, int4, 1, 1, 2, 1, 4, 5, 4, 6}, "misfit [1:1][1:2]={...}"},
		"from index 0":   {[]int32{1, 0, int4, 2, 0, 4, 5, 4, 6}, "misfit [0:1]={...}"},
	} {
		t.Run(name, func(t *testing.T) {
			decode := arrayDecoder(decoders[typePair{native: "int4", kind: schema.Int32}])
			if got := decodeAndSpell(t, decode, typeNamed(t, "list<int32>"), onWire(c.wire...)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
