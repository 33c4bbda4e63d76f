package export_test

import (
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

func TestChooseKey(t *testing.T) {
	columns := []schema.Column{{Name: "id"}, {Name: "a"}, {Name: "b"}, {Name: "email", Nullable: true}}
	all := [][]string{{"email"}, {"id"}, {"a", "b"}}
	for name, c := range map[string]struct {
		keys                  [][]string
		wanted, want, refusal string
	}{
		"the first without NULLs":    {keys: all, want: "id"},
		"in the order of the index":  {keys: all, wanted: "B a", want: "a b"},
		"a nullable column":          {keys: all, wanted: "email", refusal: `"email" is nullable`},
		"half of a key":              {keys: all, wanted: "a", refusal: "(a) has no unique index"},
		"an unknown column":          {keys: all, wanted: "x", refusal: `no column "x"`},
		"the keys that could serve":  {keys: all, wanted: "x", refusal: "set chunk_by_key to (id) or (a, b)"},
		"only a key that takes NULL": {keys: all[:1], refusal: "add a primary key"},
		"no key":                     {refusal: "and there is none"},
	} {
		t.Run(name, func(t *testing.T) {
			key, err := export.ChooseKey(schema.Table{Columns: columns, UniqueKeys: c.keys}, strings.Fields(c.wanted))
			expectError(t, err, c.refusal)
			if got := strings.Join((&export.Chunking{Key: key}).Names(), " "); got != c.want {
				t.Errorf("the key is %q, want %q", got, c.want)
			}
		})
	}
}

func TestOnlyOneTrueIntegerIsCutInRanges(t *testing.T) {
	integer := schema.Column{Type: schema.Type{Kind: schema.Int32}}
	for name, c := range map[string]struct {
		key  []schema.Column
		want string
	}{
		"an integer":   {[]schema.Column{integer}, "ranges"},
		"two integers": {[]schema.Column{integer, integer}, "keyset"},
		"text":         {[]schema.Column{{Type: schema.Type{Kind: schema.String}}}, "keyset"},
		"a year":       {[]schema.Column{{Type: integer.Type, NoRanges: true}}, "keyset"},
	} {
		if got := (&export.Chunking{Key: c.key}).Strategy(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
