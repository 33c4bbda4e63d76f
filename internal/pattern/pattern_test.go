package pattern

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMatch(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"*_at", "Created_AT"}:        true,
		{"*_at", "created_at_utc"}:    false,
		{"a?c", "aéc"}:                true,
		{"tinyint(1)", "tinyint(1)"}:  true,
		{"int[]", "int[]"}:            true,
		{"[ab]", "a"}:                 false,
		{"/^amt|total$/", "SubTotal"}: true,
		{"*", ""}:                     true,
	} {
		if set, err := Compile(pair[0]); err != nil || set.Match(pair[1]) != want {
			t.Errorf("%q against %q: want %t (%v)", pair[0], pair[1], want, err)
		}
	}
}

func FuzzGlobsAgreeWithRegexps(f *testing.F) {
	f.Add("*a?b*", "xaybz")
	f.Add("/(/", "(")
	f.Fuzz(func(t *testing.T, glob, value string) {
		set, err := Compile(glob)
		if err != nil || isRegexp(glob) || !utf8.ValidString(glob) || !utf8.ValidString(value) {
			return
		}
		wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\\`, `\\`)
		same := regexp.MustCompile(`(?s)^` + wildcards.Replace(regexp.QuoteMeta(strings.ToLower(glob))) + `$`)
		if got := set.Match(value); got != same.MatchString(strings.ToLower(value)) {
			t.Errorf("%q against %q: got %t", glob, value, got)
		}
	})
}

func TestRegexpsAreBounded(t *testing.T) {
	for _, c := range []struct {
		name, expression string
		refused          bool
	}{
		{"many names", strings.Repeat("a_column|", 4000) + "id", false},
		{"long", strings.Repeat("x", 200_000), true},
		{"counted repeats", strings.Repeat("a{1000}", 200), true},
		{"wide classes", strings.Repeat(`\pL`, 2000), true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := Compile("/" + c.expression + "/"); (err != nil) != c.refused {
				t.Errorf("want refused to be %t: %.200v", c.refused, err)
			}
		})
	}
}
