package convert

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/typejig/typejig/internal/testenv"
)

func TestMasksReadWhatTheStandardLibraryFormats(t *testing.T) {
	layouts := [][2]string{
		{"yyyy-MM-dd HH:mm:ss.SSSSSS XXX", "2006-01-02 15:04:05.000000 Z07:00"},
		{"EEE, d MMM yyyy h:mm:ss.SSSSSS a Z", "Mon, 2 Jan 2006 3:04:05.000000 PM -0700"},
		{"yyyyDDD'T'HHmmssSSSSSSX", "2006002T150405.000000Z07:00"},
		{"iso8601", time.RFC3339Nano},
	}
	testenv.Property(t, func(t *rapid.T) {
		instant := time.UnixMicro(rapid.Int64Range(-62e15, 253e15).Draw(t, "micros"))
		zone := time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "quarter hours"))
		layout := rapid.SampledFrom(layouts).Draw(t, "layout")
		text := instant.In(zone).Format(layout[1])
		if strings.Contains(layout[0], "ssS") {
			text = strings.Replace(text, ".", "", 1)
		}
		got := converted(mapping("string", "timestamptz", masked(layout[0])), text)
		if want := instant.UTC().Format(time.RFC3339Nano); got != want {
			t.Fatalf("%s: got %s, want %s", text, got, want)
		}
	})
}

// A strict mask reads by place and a lenient one by token.
func TestLenientMasksAgreeWithStrictOnes(t *testing.T) {
	masks := map[string]string{
		"yyyy-MM-dd HH:mm:ss": `[0-9]{4}-[01][0-9]-[0-3][0-9] [0-2][0-9]:[0-6][0-9]:[0-6x][0-9]`,
		"ddMMyyyy[ HH]":       `[0-3][0-9][01][0-9][0-9x]{4}( [0-2][0-9])?`,
		"yyyy[/MM]":           `[0-9]{4}(/[01][0-9])?`,
	}
	testenv.Property(t, func(t *rapid.T) {
		mask := rapid.SampledFrom(slices.Sorted(maps.Keys(masks))).Draw(t, "mask")
		text := rapid.StringMatching(masks[mask]).Draw(t, "text")
		strict := converted(mapping("string", "timestamp", settings{Mask: mask}), text)
		lenient := converted(mapping("string", "timestamp", settings{Mask: mask, Lenient: true}), text)
		if strict != lenient {
			t.Fatalf("%q by %q is %s, but %s when lenient", text, mask, strict, lenient)
		}
	})
}

func TestDecimalsKeepEveryDigitAndRoundAsBigRatDoes(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[1-9][0-9]{0,36}\.[0-9]{1,38}`).Draw(t, "text")
		exact, _ := new(big.Rat).SetString(text)
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
		own := fmt.Sprintf("decimal(%d,%d)", len(whole)+len(fraction), len(fraction))
		german := strings.Replace(text, ".", ",", 1)
		if got := converted(mapping("string", own, settings{Locale: "de"}), german); got != text {
			t.Fatalf("%s became %s", text, got)
		}
		scale := rapid.IntRange(0, 38).Draw(t, "scale")
		other := fmt.Sprintf("decimal(%d,%d)", len(whole)+1+scale, scale)
		if got, want := converted(mapping(own, other, nearest), text), exact.FloatString(scale); got != want {
			t.Fatalf("%s as %s: got %s, want %s", text, other, got, want)
		}
	})
}

// Whatever a mask accepts must survive its own spelling.
func FuzzMasks(f *testing.F) {
	f.Add("dd MMM yy[ HH:mm]", "05 Mar 24 10:00", true)
	f.Add("¤#,##0.00;(#)", "(12)", false)
	f.Fuzz(func(t *testing.T, mask, value string, lenient bool) {
		for to, fixed := range map[string]string{"timestamptz": "iso8601", "time": "iso8601", "decimal(30,5)": ""} {
			got := converted(mapping("string", to, settings{Mask: mask, Lenient: lenient, CurrencySymbol: "$"}), value)
			if got == misfit || strings.HasSuffix(got, "_mask") {
				continue
			}
			if again := converted(mapping("string", to, settings{Mask: fixed}), got); again != got {
				t.Errorf("%q by %q is %s, which is read as %s", value, mask, got, again)
			}
		}
	})
}
