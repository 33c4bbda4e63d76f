package number

import "testing"

func TestMeasure(t *testing.T) {
	syntax, err := NewSyntax(Options{Grouping: ","})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		text string
		want Shape
	}{
		"whole":              {"120", Shape{Whole: 3}},
		"zeros count":        {"0.50", Shape{Whole: 1, Scale: 2}},
		"groups":             {"1,234.5", Shape{Whole: 4, Scale: 1, Grouped: true}},
		"groups of two":      {"12,34,567", Shape{Whole: 7, Grouped: true, Unusual: true}},
		"a point at the end": {"5.", Shape{Whole: 1, Unusual: true}},
		"an exponent":        {"1.5e3", Shape{Whole: 1, Scale: 1, HasExponent: true}},
	} {
		var got Shape
		isNumber := syntax.Measure([]byte(c.text), &got)
		if got.exponent, got.wholeBytes = 0, 0; !isNumber || got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestCodesAndPhones(t *testing.T) {
	for text, want := range map[string]bool{"00420": true, "12E3": true, "0": false, "0.5": false, "1e-3": false} {
		if got := IsCode([]byte(text)); got != want {
			t.Errorf("IsCode(%s) = %v", text, got)
		}
	}
	for text, want := range map[string]bool{"4915112345678": true, "50": false, "1234567.00": false} {
		if got := IsPhone([]byte(text)); got != want {
			t.Errorf("IsPhone(%s) = %v", text, got)
		}
	}
}
