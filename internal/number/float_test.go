package number

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestDividingAgreesWithParsing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	texts := []string{
		"9007199254740993", "4503599627370497.5", "9999999999999999999", "0.3", "1e-27", "0.99999999999999994",
	}
	for range 100_000 {
		float := math.Ldexp(random.Float64(), random.IntN(100)-40)
		texts = append(texts,
			strconv.FormatFloat(float, 'e', -1, 64), strconv.FormatFloat(float, 'e', random.IntN(19), 64),
			strconv.FormatUint(random.Uint64()>>random.IntN(20), 10)+"e-"+strconv.Itoa(random.IntN(30)))
	}
	served := 0
	for _, text := range texts {
		var n Number
		if !Plain.Parse([]byte(text), &n) {
			t.Fatal(text)
		}
		got, serves := n.divided()
		if !serves {
			continue
		}
		served++
		if want, keeps := n.parsed(64); got != want || !keeps {
			t.Fatalf("%s gives %v, want %v, which keeps it: %t", text, got, want, keeps)
		}
	}
	if served < len(texts)/2 {
		t.Errorf("dividing served for only %d of %d", served, len(texts))
	}
}
