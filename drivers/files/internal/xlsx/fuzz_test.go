package xlsx

import (
	"encoding/json"
	"regexp"
	"testing"
	"unicode/utf8"

	"github.com/typejig/typejig/drivers/internal/grid"
)

const clockSyntax = `:[0-5]\d:[0-5]\d(\.(\d{3}){1,3})?`

var (
	momentSyntax   = regexp.MustCompile(`^(\d{4}-\d\d-\d\d|(\d{4}-\d\d-\d\dT)?([01]\d|2[0-3])` + clockSyntax + `)$`)
	durationSyntax = regexp.MustCompile(`^-?\d{2,9}` + clockSyntax + `$`)
)

func isWellSpelled(kind grid.Kind, text []byte) bool {
	switch kind {
	case grid.Empty:
		return len(text) == 0
	case grid.Number, grid.Bool:
		return json.Valid(text)
	case grid.Moment:
		return momentSyntax.Match(text)
	case grid.Duration:
		return durationSyntax.Match(text)
	}
	return utf8.Valid(text)
}

func FuzzSheet(f *testing.F) {
	for _, test := range cellCases {
		f.Add(sheetXML("<row>" + test.cell + "</row>"))
	}
	for _, test := range damageCases {
		f.Add(sheetXML(test.rows))
	}
	workbook := open(f, oneSheet("").pack(f))
	f.Fuzz(func(t *testing.T, sheet string) {
		// Only the sheet changes, which spares reading the other parts for each input.
		workbook.parts[partKey(sheetPart)] = unpack(t, files{sheetPart: sheet}.pack(t)).File
		var line int64
		_ = eachBlock(workbook, Range{}, func(block *grid.Block) {
			for _, row := range block.Rows {
				cells := block.Cells(&row)
				if row.Line <= line || cells[len(cells)-1].Kind == grid.Empty {
					t.Fatalf("row %d follows row %d, with the cells %v", row.Line, line, cells)
				}
				line = row.Line
				for _, cell := range cells {
					if text := block.Bytes(cell.Span); !isWellSpelled(cell.Kind, text) {
						t.Fatalf("%q is no %s", text, kindNames[cell.Kind])
					}
				}
			}
		})
	})
}
