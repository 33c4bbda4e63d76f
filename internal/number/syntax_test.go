package number

import (
	"strings"
	"testing"
)

func TestSyntax(t *testing.T) {
	type values = map[string]string
	for _, c := range []struct {
		name    string
		options Options
		reads   values
		refuses []string
	}{
		{
			name: "plain",
			reads: values{
				"-12.50": "-12.5", "+7": "7", ".5": "0.5", "5.": "5", "1.2E3": "1200", "5e-1": "0.5", "−3": "-3",
			},
			refuses: []string{"", "-", ".", "1,000", " 1", "1e", "1e+", "1e2.5", "e5", "1.2.3", "--1", "0x10", "NaN"},
		},
		{
			name:    "groups look like groups",
			options: Options{Grouping: ","},
			reads:   values{"1,234,567.5": "1234567.5", "12,34,567": "1234567", "1234": "1234"},
			refuses: []string{"1,5", "1,2345", "1234,567", ",123", "0,123", "1,,234", "1,2,345", "1,", "1.234,567"},
		},
		{
			name:    "a grouping point implies a decimal comma",
			options: Options{Grouping: "."},
			reads:   values{"1.234,5": "1234.5", "1.234": "1234"},
			refuses: []string{"1.5"},
		},
		{
			name:    "any space groups",
			options: Options{Decimal: ",", Grouping: "\u202f"},
			reads:   values{"1 234\u00a0567\u202f890,5": "1234567890.5"},
		},
		{name: "any apostrophe groups", options: Options{Grouping: "’"}, reads: values{"1'234’567": "1234567"}},
		{
			name:    "currency",
			options: Options{Currency: "€"},
			reads:   values{"€5": "5", "5 €": "5", "-€5": "-5", "€-5": "-5", "5": "5"},
			refuses: []string{"$5", "€5€", "-€-5", "€"},
		},
		{
			name:    "negative form",
			options: Options{Mask: "¤#,##0.00;(¤#,##0.00)", Currency: "$"},
			reads:   values{"$1,234.50": "1234.5", "($0.25)": "-0.25"},
			refuses: []string{"-$1.00", "($1.00", "1.00"},
		},
		{
			name:    "a mask's symbols stand for the locale's",
			options: Options{Mask: "#,##0.00", Decimal: ","},
			reads:   values{"-1.234,50": "-1234.5"},
			refuses: []string{"1,234.50"},
		},
		{name: "trailing minus", options: Options{Mask: "0.00;0.00-"}, reads: values{"1.50-": "-1.5"}},
		{name: "quoted unit", options: Options{Mask: "0' kg'"}, reads: values{"3 kg": "3"}, refuses: []string{"3"}},
		{name: "leading point", options: Options{Mask: ".00"}, reads: values{".25": "0.25"}},
		{name: "point in a prefix", options: Options{Mask: "Fr.0"}, reads: values{"Fr.25": "25"}},
		{name: "exponent", options: Options{Mask: "0.0E0"}, reads: values{"1.5E3": "1500"}},
		{
			name:    "percent needs its sign even when lenient",
			options: Options{Mask: "0.0%", Lenient: true},
			reads:   values{"12.5 %": "0.125", "-100%": "-1", "0%": "0"},
			refuses: []string{"12.5"},
		},
		{
			name:    "lenient",
			options: Options{Mask: "#,##0;(#,##0)", Lenient: true},
			reads:   values{" ( 1,000 ) ": "-1000", "- 5": "-5"},
			refuses: []string{"1,5"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			syntax, err := NewSyntax(c.options)
			if err != nil {
				t.Fatal(err)
			}
			var n Number // reused, as a converter does
			for text, want := range c.reads {
				if ok := syntax.Parse([]byte(text), &n); !ok || !equals(&n, want) {
					t.Errorf("%q gives %+v, %t; want %s", text, n, ok, want)
				}
			}
			for _, text := range c.refuses {
				if syntax.Parse([]byte(text), &n) {
					t.Errorf("%q is read as %+v", text, n)
				}
			}
		})
	}
}

func TestNewSyntaxRefuses(t *testing.T) {
	for _, c := range []struct {
		name    string
		options Options
		want    string
	}{
		{"one symbol for both", Options{Decimal: ",", Grouping: ","}, "cannot be both"},
		{"sign as a symbol", Options{Grouping: "-"}, "a digit or a sign"},
		{"no digits", Options{Mask: "yyyy"}, "needs # or 0"},
		{"mask in a locale's symbols", Options{Mask: "#.##0,00"}, "whatever the locale"},
		{"text among the digits", Options{Mask: "# ##0"}, "not a number mask"},
		{"no currency symbol", Options{Mask: "¤0"}, "needs currency_symbol"},
		{"forms alike", Options{Mask: "0;0"}, "same as the positive"},
		{"three forms", Options{Mask: "0;(0);-"}, "at most two"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := NewSyntax(c.options); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got the error %v, want %q", err, c.want)
			}
		})
	}
}
