package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// ErrSourceChanged is wrapped by the error of a read whose table is no longer as it was described.
var ErrSourceChanged = errors.New("the source has changed since it was described")

// CheckUnchanged compares what the scan relies on with the table as it is now: the columns that it reads, their
// types, and the keys. A column that was added does no harm. A Database calls it in the transaction of each
// query, once it holds the table's lock.
func (s Scan) CheckUnchanged(now schema.Table) error {
	if change := s.findChange(now); change != "" {
		return fmt.Errorf("%w: %s; export again", ErrSourceChanged, change)
	}
	return nil
}

func (s Scan) findChange(now schema.Table) string {
	current := make(map[string]schema.Column, len(now.Columns))
	for _, c := range now.Columns {
		current[c.Name] = c
	}
	needed := slices.Clone(s.Key)
	for _, c := range s.Columns {
		needed = append(needed, c.Column)
	}
	for _, was := range needed {
		switch is, present := current[was.Name]; {
		case !present:
			return fmt.Sprintf("column %q is gone", was.Name)
		case was.Native != "" && was.Native != is.Native:
			return fmt.Sprintf("column %q was %s, and is now %s", was.Name, was.Native, is.Native)
		}
	}
	// A primary key that is not among the unique keys is the caller's own, not the table's.
	primary := s.Table.PrimaryKey
	isTablesOwn := len(s.Table.UniqueKeys) > 0 && slices.Equal(s.Table.UniqueKeys[0], primary)
	if isTablesOwn && !slices.Equal(primary, now.PrimaryKey) {
		return fmt.Sprintf("the primary key is no longer (%s)", strings.Join(primary, ", "))
	}
	if len(s.Key) == 0 {
		return ""
	}
	names := (&Chunking{Key: s.Key}).Names()
	if _, err := ChooseKey(now, names); err != nil {
		return fmt.Sprintf("(%s) is no longer a unique key of NOT NULL columns", strings.Join(names, ", "))
	}
	for _, was := range s.Key {
		if order := current[was.Name].Collation; was.Collation != "" && was.Collation != order {
			return fmt.Sprintf("the key %q was sorted by %s, and is now sorted by %s", was.Name, was.Collation, order)
		}
	}
	return ""
}
