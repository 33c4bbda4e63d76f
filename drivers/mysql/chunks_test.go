package mysql

import (
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

func TestKeyLiterals(t *testing.T) {
	const greatest = "18446744073709551615"
	const ordinalText = "CAST(`k` + 0 AS UNSIGNED)"
	for name, c := range map[string]struct {
		native                  string
		kind                    schema.Kind
		selected, text, literal string
	}{
		"past a double":       {"bigint unsigned", schema.Uint64, "`k`", greatest, greatest},
		"a decimal":           {"decimal(5,2)", schema.Decimal, "`k`", "-1.50", "-1.50"},
		"a float is a double": {"float", schema.Float32, "`k` + 0e0", "0.5", "0.5e0"},
		"an exponent":         {"double", schema.Float64, "`k` + 0e0", "1e-30", "1e-30"},
		"an enum's position":  {"enum('b','a')", schema.Enum, ordinalText, "2", "2"},
		"bits":                {"bit(16)", schema.Uint64, ordinalText, "258", "258"},
		"bytes":               {"varbinary(4)", schema.Binary, "HEX(`k`)", "00FF", "x'00FF'"},
		"digits in text":      {"varchar(9)", schema.String, "`k`", "007", "'007'"},
		"quotes in text":      {"varchar(9)", schema.String, "`k`", `it's\`, `'it''s\\'`},
		"a date":              {"date", schema.Date, "`k`", "2024-01-02", "'2024-01-02'"},
		"a damaged number":    {"int", schema.Int32, "`k`", "1 OR 1", "'1 OR 1'"},
	} {
		t.Run(name, func(t *testing.T) {
			column := schema.Column{Name: "k", Native: c.native, Type: schema.Type{Kind: c.kind}}
			if got := keyText(column); got != c.selected {
				t.Errorf("it is selected as %s, want %s", got, c.selected)
			}
			if got := keyLiteral(column, c.text); got != c.literal {
				t.Errorf("the literal is %s, want %s", got, c.literal)
			}
		})
	}
}

func TestAChunkLeavesOutItsStartAndHoldsItsEnd(t *testing.T) {
	integer := schema.Type{Kind: schema.Int32}
	got := fromSQL(export.Scan{
		Table: schema.Table{Schema: "s", Name: "a`b"},
		Key:   []schema.Column{{Name: "x", Type: integer}, {Name: "y", Type: integer}},
		Range: export.Range{After: export.Key{"1", "2"}, Through: export.Key{"3", "4"}},
	})
	want := " FROM `s`.`a``b` WHERE (`x` > 1 OR (`x` = 1 AND (`y` > 2))\n) AND (`x` < 3 OR (`x` = 3 AND (`y` <= 4))\n)"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
