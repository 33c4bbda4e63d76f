package xlsx

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"github.com/typejig/typejig/drivers/internal/grid"
)

func TestRows(t *testing.T) {
	tests := []struct {
		name, rows string
		want       []string
	}{
		{"none", ``, nil},
		{"gaps", `<row r="3"><c r="B3"><v>1</v></c><c r="C3" s="1"/><c><v>2</v></c><c r="Z3"/></row>`,
			[]string{"3: empty|number 1|empty|number 2"}},
		{"no value", `<row/><row r="5"><c s="1"/><c><v/></c></row><row><c><v>1</v></c></row>`, []string{"6: number 1"}},
		{"numbered by its cell", `<row><c r="A7"><v>1</v></c></row>`, []string{"7: number 1"}},
		{"hidden", `<row hidden="1"><c><v>1</v></c></row>`, []string{"1: number 1"}},
		{"indented", "\n <row>\n  <c>\n   <v>1</v>\n  </c>\n </row>\n", []string{"1: number 1"}},
		{"past Excel's last", `<row r="2000000"><c r="A2000000"><v>1</v></c></row>`, []string{"2000000: number 1"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			wantLines(t, mustRead(t, oneSheet(test.rows).pack(t)), test.want...)
		})
	}
}

var damageCases = []struct{ name, rows, want string }{
	{"repeated row", `<row r="2"/><row r="2"/>`, "after row 2: row 2 is repeated or out of order"},
	{"earlier row", `<row r="2"/><row r="1"/>`, "row 1 is repeated or out of order"},
	{"row zero", `<row r="0"/>`, `"0" is not a row number`},
	{"repeated cell", `<row><c/><c r="A1"/></row>`, "row 1: cell A1 is repeated or out of order"},
	{"cell of another row", `<row r="1"><c r="A2"/></row>`, "cell A2 is repeated or out of order"},
	{"bad reference", `<row><c r="XFE1"/></row>`, `"XFE1" is not a cell reference`},
	{"cell outside a row", `<c><v>1</v></c>`, "unexpected <c>"},
	{"two values", `<row><c><v>1</v><v>2</v></c></row>`, "cell A1: the XML is damaged: unexpected <v>"},
	{"element in a value", `<row><c><v>1<b/>2</v></c></row>`, "unexpected <b>"},
	{"text outside a value", `<row><c>1</c></row>`, `unexpected text "1"`},
	{"unmatched tag", `<row><c><v>1</c></v></row>`, "unexpected </c>"},
	{"bad entity", `<row><c t="str"><v>&nbsp;</v></c></row>`, "cell A1: the XML is damaged"},
	{"bad UTF-8", "<row><c t=\"str\"><v>\xff</v></c></row>", "invalid UTF-8"},
	{"no such text", `<row><c/><c t="s"><v>3</v></c></row>`, `sheet "Data", cell B1: shared string 3 is out of range`},
	{"negative string", `<row><c t="s"><v>-1</v></c></row>`, "not the index of a shared string"},
	{"missing style", `<row><c s="5"><v>1</v></c></row>`, `style "5" is out of range`},
	{"decimal comma", `<row><c><v>1,5</v></c></row>`, `cell A1: "1,5" is not a number`},
	{"NaN", `<row><c s="1"><v>NaN</v></c></row>`, "is not a number"},
	{"hexadecimal", `<row><c><v>0x1p2</v></c></row>`, "is not a number"},
	{"overflow", `<row><c><v>1e999</v></c></row>`, "is not a number"},
	{"underflow", `<row><c><v>1e-999</v></c></row>`, "is not a number"},
	{"bad boolean", `<row><c t="b"><v>2</v></c></row>`, "is not a boolean"},
	{"unknown type", `<row><c t="x"><v>2</v></c></row>`, "is not a type of cell"},
}

func TestDamagedRows(t *testing.T) {
	for _, test := range damageCases {
		t.Run(test.name, func(t *testing.T) {
			_, err := readLines(t, oneSheet(test.rows).pack(t), Range{})
			wantError(t, err, test.want)
		})
	}
}

func TestEveryCutOfEveryPartFails(t *testing.T) {
	const rows = `<row><c t="s"><v>0</v></c><c s="1"><v>45366</v></c></row>`
	for name, content := range oneSheet(rows).without("_rels/.rels") {
		t.Run(name, func(t *testing.T) {
			for size := range len(content) {
				_, err := readLines(t, oneSheet(rows).with(name, content[:size]).pack(t), Range{})
				wantError(t, err, "the XML is")
			}
		})
	}
}

func TestChangedByteFailsTheChecksum(t *testing.T) {
	packed := oneSheet(`<row><c t="s"><v>0</v></c><c s="1"><v>1</v></c></row><row><c><v>777</v></c></row>`).pack(t)
	firstRow, err := ParseRange("1:1")
	must(t, err)
	for from, to := range map[string]string{"777": "778", "first": "firsT", `Id="14"`: `Id="10"`, `"Data"`: `"Date"`} {
		t.Run(from, func(t *testing.T) {
			_, err := readLines(t, bytes.Replace(packed, []byte(from), []byte(to), 1), firstRow)
			wantError(t, err, zip.ErrChecksum.Error())
		})
	}
}

func TestBlocksEnd(t *testing.T) {
	const count = 20
	tests := map[string]string{
		"at their bytes": `<row><c t="str"><v>` + strings.Repeat("a", grid.BlockBytes/4) + `</v></c></row>`,
		"at their cells": `<row>` + strings.Repeat("<c/>", grid.BlockCells/4-1) + `<c><v>1</v></c></row>`,
	}
	for name, row := range tests {
		t.Run(name, func(t *testing.T) {
			total := 0
			workbook := open(t, oneSheet(strings.Repeat(row, count)).pack(t))
			must(t, eachBlock(workbook, Range{}, func(block *grid.Block) {
				if len(block.Rows) != 4 {
					t.Errorf("a block has %d rows, want 4", len(block.Rows))
				}
				total += len(block.Rows)
			}))
			if total != count {
				t.Errorf("got %d rows, want %d", total, count)
			}
		})
	}
}
