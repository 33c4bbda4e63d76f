package sniff

import (
	"strings"
	"testing"

	"github.com/typejig/typejig/drivers/internal/window"
)

func TestTheDelimiter(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"commas":                     {"id,name\n1,Ann\n2,Bo\n", ","},
		"tabs beside commas":         {"id\tname\n1\tLi, Bo\n2\tKurz, Ute\n", "\t"},
		"decimal commas":             {"52,52;13,40\n48,13;11,58\n", ";"},
		"Excel's hint":               {"sep=|\na,b|c,d\n1,2|3,4\n", "|"},
		"one column":                 {"symbol\nstd::map\nstd::set\n", ","},
		"a long one":                 {"id~|~name\n1~|~Ann\n2~|~Bo\n", "~|~"},
		"a long one and a bad quote": {"id~|~name\n1~|~Ann\n2~|~\"Big\" Bo\n", "~|~"},
		"a long one and ditto marks": {"id~|~name\n1~|~\"\n2~|~\"\n", "~|~"},
		"a long one inside quotes":   {"id|name\n1|\"a~|~b\"\n2|\"c~|~d\"\n", "|"},
		"colons inside quotes":       {"id,name\n1,\"a::b\"\n2,\"c::d\"\n", ","},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, err := Dialect(window.New(strings.NewReader(c.text)), 1<<10, Written{})
			if err != nil || got.Delimiter != c.want {
				t.Errorf("got %q and %v, want %q", got.Delimiter, err, c.want)
			}
		})
	}
}
