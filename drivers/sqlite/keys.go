package sqlite

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// One column of a key can hold every storage class, and they sort apart. So the spelling of a key's value says its
// class: 7, 7e+00, "7" or x"7". The quoting is Go's, which takes any bytes through a checkpoint's JSON.

const blobPrefix = "x"

func spellText(text string) string { return strconv.Quote(text) }

func (s statement) spell(i int) string {
	switch s.class(i) {
	case integerClass:
		return strconv.FormatInt(s.integer(i), 10)
	case realClass:
		return strconv.FormatFloat(s.real(i), 'e', -1, 64)
	case blobClass:
		return blobPrefix + spellText(string(s.blob(i)))
	}
	return spellText(string(s.text(i)))
}

// bind gives a parameter the value that spell spelled.
func (s statement) bind(i int, spelling string) error {
	if n, err := strconv.ParseInt(spelling, 10, 64); err == nil {
		return s.bindInteger(i, n)
	}
	if f, err := strconv.ParseFloat(spelling, 64); err == nil {
		return s.bindReal(i, f)
	}
	quoted, isBlob := strings.CutPrefix(spelling, blobPrefix)
	value, err := strconv.Unquote(quoted)
	switch {
	case err != nil:
		return fmt.Errorf("%s is not the value of a key", spelling)
	case isBlob:
		return s.bindBytes(i, blobClass, value)
	}
	return s.bindBytes(i, textClass, value)
}

func (conn) CompareKey(key []schema.Column, side dbfile.Side, bound export.Key) dbfile.SQL {
	names := strings.Join(dbfile.KeyNames(key), ", ")
	marks := "?" + strings.Repeat(", ?", len(key)-1)
	return dbfile.SQL{Text: fmt.Sprintf("(%s) %s (%s)", names, side, marks), Args: bound}
}

func (c conn) ReadKey(ctx context.Context, key []schema.Column, from dbfile.SQL) (found export.Key, err error) {
	err = c.eachRow(ctx, from.Select(dbfile.KeyNames(key)...), func(row statement) error {
		for i := range key {
			found = append(found, row.spell(i))
		}
		return nil
	})
	return found, err
}
