package export_test

import (
	"testing"

	"github.com/typejig/typejig/engine/export"
)

func TestWhereClause(t *testing.T) {
	for name, c := range map[string]struct {
		conditions []string
		want       string
	}{
		"no condition":             {[]string{"", ""}, ""},
		"an OR stays together":     {[]string{"a OR b", "", "c"}, " WHERE (a OR b\n) AND (c\n)"},
		"a comment ends in time":   {[]string{"a -- why"}, " WHERE (a -- why\n)"},
		"a last semicolon goes":    {[]string{"a; -- done\n"}, " WHERE (a\n)"},
		"a quoted semicolon stays": {[]string{"a = '; --'"}, " WHERE (a = '; --'\n)"},
	} {
		if got := export.WhereClause(c.conditions...); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAQueryMayNotRepeatAName(t *testing.T) {
	expectError(t, export.CheckQueryNames([]string{"a", "b"}), "")
	expectError(t, export.CheckQueryNames([]string{"a", "b", "a"}), `two columns named "a"`)
}
