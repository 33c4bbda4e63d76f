package yamledit

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const file = `# Our project
sources:
  shop: { url: "${URL}" }     # aligned

exports:
  - &first
    # The first
    source: shop
    columns: {a: {length: 1}}
    query: |
      SELECT 1

        FROM t

  - {<<: *first, name: b}
`

func TestEditsChangeNothingElse(t *testing.T) {
	for _, c := range []struct {
		edit     Edit
		from, to string
	}{
		{Edit{Path: []any{"exports", 0, "columns", "a", "length"}, Value: 2}, "length: 1", "length: 2"},
		{Edit{Path: []any{"exports", 0, "columns", "a", "length"}}, "    columns: {a: {length: 1}}\n", ""},
		{
			Edit{Path: []any{"exports", 0, "columns", "*: #", "type"}, Value: "decimal(9,2)"},
			"1}}", "1}, '*: #': {type: 'decimal(9,2)'}}",
		},
		{
			Edit{Path: []any{"exports", 1, "columns", "a", "trim"}, Value: true},
			"\n  - {<<: *first, name: b}", "  - {<<: *first, name: b, columns: {a: {length: 1, trim: true}}}",
		},
		{
			Edit{Path: []any{"default_profiles"}, Value: []any{"a", "no"}},
			"name: b}\n", "name: b}\ndefault_profiles: [a, \"no\"]\n",
		},
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			got, err := Apply([]byte(strings.ReplaceAll(file, "\n", ending)), []Edit{c.edit})
			want := strings.ReplaceAll(strings.Replace(file, c.from, c.to, 1), "\n", ending)
			if diff := cmp.Diff(want, string(got)); diff != "" || err != nil {
				t.Errorf("%v: %v %s", c.edit.Path, err, diff)
			}
		}
	}
	if _, err := Apply([]byte(file), []Edit{{Path: []any{"exports", 1}, MoveTo: new(0)}}); err == nil {
		t.Error("an alias moved above its anchor")
	}
}
