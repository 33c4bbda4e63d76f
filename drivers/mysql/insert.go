package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// statementBytes is well under any server's max_allowed_packet.
const statementBytes = 512 << 10

// insertRows uses INSERT, because servers refuse LOAD DATA LOCAL by default, and it turns errors into warnings.
// It returns how many rows the server has taken.
func (s *session) insertRows(ctx context.Context, start string) (inserted int64, err error) {
	var spellers []convert.Speller
	for _, m := range s.Table.Layout.Columns {
		spellers = append(spellers, literalSpeller(m.Type))
	}
	text := []byte(start)
	err = s.Stream(ctx, func(batch []*vector.Vector) error {
		for row := range batch[0].Len() {
			text = appendRow(text, spellers, batch, row)
			if len(text) < statementBytes && row < batch[0].Len()-1 {
				text = append(text, ',')
				continue
			}
			rows, err := s.execStrictly(ctx, string(text))
			if err != nil {
				return err
			}
			inserted += rows
			text = text[:len(start)]
		}
		return nil
	})
	return inserted, err
}

func appendRow(text []byte, spellers []convert.Speller, batch []*vector.Vector, row int) []byte {
	text = append(text, '(')
	for i, spell := range spellers {
		if batch[i].Null[row] {
			text = append(text, "NULL,"...)
		} else {
			text = append(spell(text, batch[i], row), ',')
		}
	}
	text[len(text)-1] = ')'
	return text
}

// execStrictly also fails on what even strict mode only notes, such as a rounded decimal.
func (s *session) execStrictly(ctx context.Context, statement string) (rows int64, err error) {
	result, err := s.conn.ExecContext(ctx, statement)
	if err != nil {
		return 0, err
	}
	var level, code, message string
	err = s.conn.QueryRowContext(ctx, "SHOW WARNINGS LIMIT 1").Scan(&level, &code, &message)
	if errors.Is(err, sql.ErrNoRows) {
		return result.RowsAffected()
	}
	if err == nil {
		err = fmt.Errorf("the server would change a value (%s %s: %s): widen the column, or narrow the export's type",
			level, code, message)
	}
	return 0, err
}

func literalSpeller(t schema.Type) convert.Speller {
	spell := convert.NewSpeller(t)
	switch {
	case t.Kind == schema.Bool, t.Kind.IsInteger(), t.Kind == schema.Decimal:
		return spell
	case t.Kind == schema.Binary:
		return func(text []byte, v *vector.Vector, i int) []byte {
			return appendQuoted(append(text, "_binary"...), v.At(i))
		}
	case t.Kind == schema.Float32: // in full: the server reads a double first
		spell = convert.NewSpeller(schema.Type{Kind: schema.Float64})
	case t.Kind == schema.TimestampTZ: // the session is in UTC
		spell = convert.NewSpeller(schema.Type{Kind: schema.Timestamp})
	}
	var cell []byte
	return func(text []byte, v *vector.Vector, i int) []byte {
		cell = spell(cell[:0], v, i)
		return appendQuoted(text, cell)
	}
}

func appendQuoted(text, value []byte) []byte {
	text = append(text, '\'')
	for _, c := range value {
		if c == '\'' || c == '\\' {
			text = append(text, c)
		}
		text = append(text, c)
	}
	return append(text, '\'')
}
