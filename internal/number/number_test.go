package number

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/decimal256"
)

func plain(t *testing.T, text string) *Number {
	t.Helper()
	var n Number
	if !Plain.Parse([]byte(text), &n) {
		t.Fatalf("%s is not read", text)
	}
	return &n
}

// equals compares n with a plain number by math/big, and checks that its digits have no zero at either end.
func equals(n *Number, text string) bool {
	digits := string(n.Digits)
	got, _ := new(big.Rat).SetString("0" + digits + "e" + strconv.Itoa(n.Exponent))
	if n.Negative {
		got.Neg(got)
	}
	want, _ := new(big.Rat).SetString(text)
	return got.Cmp(want) == 0 && strings.Trim(digits, "0") == digits
}

func TestRound(t *testing.T) {
	for _, c := range []struct {
		name, text string
		scale      int
		want       string
	}{
		{"fits", "1.25", 2, "1.25"},
		{"only zeros are cut", "1.2500", 2, "1.25"},
		{"down", "1.254", 2, "1.25"},
		{"half", "1.005", 2, "1.01"},
		{"half is not to even", "2.5", 0, "3"},
		{"negative half", "-2.5", 0, "-3"},
		{"carry", "1.995", 2, "2"},
		{"carry into a new digit", "99.995", 2, "100"},
		{"down to trailing zeros", "100.04", 1, "100"},
		{"first digit rounds up", "0.005", 2, "0.01"},
		{"far below the scale", "0.0009", 2, "0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := plain(t, c.text)
			changes := !equals(n, c.want)
			if changed := n.Round(c.scale); changed != changes || !equals(n, c.want) {
				t.Errorf("got %se%d (changed: %t), want %s", n.Digits, n.Exponent, changed, c.want)
			}
		})
	}
}

func TestWholeDigits(t *testing.T) {
	for text, want := range map[string]int{"0": 0, "0.001": 0, "007": 1, "-12.5": 2, "1200": 4, "1e9": 10} {
		if got := plain(t, text).WholeDigits(); got != want {
			t.Errorf("%s has %d, want %d", text, got, want)
		}
	}
}

func TestSetLargestKeepsTheSign(t *testing.T) {
	n := plain(t, "-500")
	n.SetLargest(4, 2)
	if !equals(n, "-99.99") {
		t.Errorf("got %+v", n)
	}
}

func TestMagnitude(t *testing.T) {
	for _, c := range []struct {
		text  string
		scale int
		want  uint64
		fits  bool
	}{
		{"0", 30, 0, true},
		{"-12.5", 2, 1250, true},
		{"18446744073709551615", 0, math.MaxUint64, true},
		{"18446744073709551616", 0, math.MaxUint64, false},
		{"1e19", 0, 1e19, true},
		{"2", 19, math.MaxUint64, false},
		{"1e99999999999999999999", 0, math.MaxUint64, false},
	} {
		t.Run(c.text, func(t *testing.T) {
			if got, fits := plain(t, c.text).Magnitude(c.scale); got != c.want || fits != c.fits {
				t.Errorf("got %d, %t; want %d, %t", got, fits, c.want, c.fits)
			}
		})
	}
}

func TestFloat(t *testing.T) {
	for _, c := range []struct {
		name, text string
		width      int
		want       float64
		keeps      bool
	}{
		{"zero", "0.00", 64, 0, true},
		{"few digits", "-0.1", 64, -0.1, true},
		{"2^53", "9007199254740992", 64, 1 << 53, true},
		{"2^53 + 1", "9007199254740993", 64, 1 << 53, false},
		{"as %.17g prints", "0.10000000000000001", 64, 0.1, true},
		{"smallest", "5e-324", 64, math.SmallestNonzeroFloat64, true},
		{"too small", "1e-400", 64, 0, false},
		{"too large", "-2e308", 64, -math.MaxFloat64, false},
		{"2^24 in 32 bits", "16777216", 32, 1 << 24, true},
		{"2^24 + 1 in 32 bits", "16777217", 32, 1 << 24, false},
		{"too large for 32 bits", "1e39", 32, math.MaxFloat32, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, keeps := plain(t, c.text).Float(c.width); got != c.want || keeps != c.keeps {
				t.Errorf("got %v, %t; want %v, %t", got, keeps, c.want, c.keeps)
			}
		})
	}
}

func TestDecimalsAreSpelledAsTheyAreRead(t *testing.T) {
	nines := strings.Repeat("9", 38)
	for _, text := range []string{
		"0", "0.00", "-0.05", "12.50", "1200", "-9223372036854775808", "18446744073709551616",
		"-" + nines + "." + nines, "0." + strings.Repeat("0", 75) + "1",
	} {
		t.Run(text, func(t *testing.T) {
			whole, fraction, _ := strings.Cut(text, ".")
			unscaled, _ := new(big.Int).SetString(whole+fraction, 10)
			wide, scale := decimal256.FromBigInt(unscaled), len(fraction)
			if got := plain(t, text).Wide(scale); got != wide {
				t.Errorf("Wide gives %s", got.BigInt())
			}
			if got := string(AppendWide([]byte("x="), wide, scale)); got != "x="+text {
				t.Errorf("AppendWide gives %s", got)
			}
			if !unscaled.IsInt64() {
				return
			}
			if got := string(AppendSmall([]byte("x="), unscaled.Int64(), scale)); got != "x="+text {
				t.Errorf("AppendSmall gives %s", got)
			}
		})
	}
}
