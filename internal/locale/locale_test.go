package locale

import (
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, tag string) Locale {
	t.Helper()
	l, err := Parse(tag)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestParseRefuses(t *testing.T) {
	for _, tag := range []string{"not one", "und", "German!", "de_DE.UTF-8"} {
		t.Run(tag, func(t *testing.T) {
			if _, err := Parse(tag); err == nil || !strings.Contains(err.Error(), tag) {
				t.Errorf("got the error %v", err)
			}
		})
	}
}

func TestSymbols(t *testing.T) {
	t.Setenv("LC_ALL", "de_DE.UTF-8") // the host's locale never matters
	for _, c := range []struct{ name, tag, decimal, grouping string }{
		{"default", "", ".", ","},
		{"German", "de", ",", "."},
		{"Swiss", "de-CH", ".", "’"},
		{"Brazilian", "pt-BR", ",", "."},
		{"Swedish", "sv", ",", "\u00a0"},
		{"Indian", "en-IN", ".", ","},
	} {
		t.Run(c.name, func(t *testing.T) {
			if decimal, grouping := mustParse(t, c.tag).Symbols(); decimal != c.decimal || grouping != c.grouping {
				t.Errorf("got %q and %q, want %q and %q", decimal, grouping, c.decimal, c.grouping)
			}
		})
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ tag, may, sunday string }{
		{"da", "maj", "søndag"},
		{"de-AT", "Mai", "So."},
		{"en", "May", "Sun"},
		{"es", "mayo", "domingo"},
		{"fr", "mai", "dim."},
		{"it", "mag", "domenica"},
		{"nb", "mai", "søndag"},
		{"nl", "mei", "zo"},
		{"pt", "maio", "dom"},
		{"sv", "maj", "söndag"},
	} {
		t.Run(c.tag, func(t *testing.T) {
			months, weekdays, err := mustParse(t, c.tag).Names()
			if err != nil || !slices.Contains(months, Name{Text: c.may, Value: 5}) {
				t.Errorf("%s is not month 5 in %v (%v)", c.may, months, err)
			}
			if !slices.Contains(weekdays, Name{Text: c.sunday, Value: 0}) {
				t.Errorf("%s is not day 0 in %v", c.sunday, weekdays)
			}
			checkUnambiguous(t, months)
			checkUnambiguous(t, weekdays)
		})
	}
}

// checkUnambiguous checks what a reader that takes the first match needs: "jui" is neither juin nor juillet.
func checkUnambiguous(t *testing.T, names []Name) {
	t.Helper()
	values := map[string]int{}
	for i, name := range names {
		if value, seen := values[name.Text]; seen && value != name.Value {
			t.Errorf("%s is both %d and %d", name.Text, value, name.Value)
		}
		values[name.Text] = name.Value
		if i > 0 && len(name.Text) > len(names[i-1].Text) {
			t.Errorf("%s comes after the shorter %s", name.Text, names[i-1].Text)
		}
	}
}

func TestNamesOfAnotherLanguageListTheKnownOnes(t *testing.T) {
	_, _, err := mustParse(t, "ja").Names()
	if err == nil || !strings.Contains(err.Error(), "da, de, en, es, fr, it, nb, nl, pt, sv") {
		t.Errorf("got the error %v", err)
	}
}
