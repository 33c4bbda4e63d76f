package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// Key is a value of each of a key's columns, as the server spells it. Only the server compares keys.
type Key []string

// Range is the rows whose key lies after one value and up to another. A nil bound is open.
type Range struct {
	After   Key `json:"after"`
	Through Key `json:"through"`
}

// Chunking says how a table is read in short queries.
type Chunking struct {
	// Key is NOT NULL, and has a unique index.
	Key []schema.Column
	// Rows is the most in a chunk. Zero lets the export choose, so that each query stays short.
	Rows int
}

// Strategy is "ranges" for an integer key, and otherwise "keyset".
func (c *Chunking) Strategy() string {
	if len(c.Key) == 1 && c.Key[0].Type.Kind.IsInteger() && !c.Key[0].NoRanges {
		return "ranges"
	}
	return "keyset"
}

// Names lists the key's columns.
func (c *Chunking) Names() (names []string) {
	for _, column := range c.Key {
		names = append(names, column.Name)
	}
	return names
}

// ChooseKey returns the key with the wanted columns or, if none are wanted, the first that can serve.
func ChooseKey(table schema.Table, wanted []string) ([]schema.Column, error) {
	var usable []string
	for _, names := range table.UniqueKeys {
		key, err := notNull(table, names)
		if err != nil {
			continue
		}
		if len(wanted) == 0 || slices.Equal(folded(names), folded(wanted)) {
			return key, nil
		}
		usable = append(usable, "("+strings.Join(names, ", ")+")")
	}
	fault := whyNoKey(table, wanted)
	if len(usable) > 0 {
		return nil, fmt.Errorf("%w; set chunk_by_key to %s, or use mode: full", fault, strings.Join(usable, " or "))
	}
	const advice = "add a primary key or a NOT NULL unique key of any sortable type, or use mode: full"
	return nil, fmt.Errorf("%w; %s", fault, advice)
}

// whyNoKey explains why none of a table's unique keys can serve.
func whyNoKey(table schema.Table, wanted []string) error {
	if len(wanted) == 0 {
		return errors.New("chunks need a primary key, or a unique index on whole NOT NULL columns, and there is none")
	}
	if _, err := notNull(table, wanted); err != nil {
		return err
	}
	names := strings.Join(wanted, ", ")
	return fmt.Errorf("(%s) has no unique index of its own, so chunks could be large and slow", names)
}

// folded lets lists of names be compared whatever their order and letter case.
func folded(names []string) []string {
	return slices.Sorted(strings.SplitSeq(strings.ToLower(strings.Join(names, "\x00")), "\x00"))
}

// notNull returns the named columns. It fails if one is missing or nullable.
func notNull(table schema.Table, names []string) (key []schema.Column, err error) {
	for _, name := range names {
		i := slices.IndexFunc(table.Columns, func(c schema.Column) bool { return c.Name == name })
		if i < 0 {
			i = slices.IndexFunc(table.Columns, func(c schema.Column) bool { return strings.EqualFold(c.Name, name) })
		}
		switch {
		case i < 0:
			return nil, fmt.Errorf("the source has no column %q", name)
		case table.Columns[i].Nullable:
			return nil, fmt.Errorf("%q is nullable, and no chunk would hold its NULLs", name)
		}
		key = append(key, table.Columns[i])
	}
	return key, nil
}
