package csvtext

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/typejig/typejig/internal/testenv"
)

// pieces are what values are made of: all that any dialect gives a meaning to.
var pieces = []string{"a", "N", "é", " ", ",", ";", "\t", "|", "~", ":", `"`, "'", `\`, "\n", "\r", "\r\n", "#", "\x1a"}

func tables(t *rapid.T) [][]string {
	value := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), func(p []string) string {
		return strings.Join(p, "")
	})
	width := rapid.IntRange(2, 4).Draw(t, "width")
	return rapid.SliceOfN(rapid.SliceOfN(rapid.OneOf(value, rapid.Just(null)), width, width), 1, 6).Draw(t, "table")
}

func cellsOf(t interface{ Fatal(...any) }, text string, d Dialect, blockBytes int) (table [][]string) {
	records, err := split(text, d, blockBytes)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range records {
		table = append(table, r.Cells)
	}
	return table
}

// written spells a value as a careful writer of a dialect would.
func written(value string, d Dialect, quotesAll bool) string {
	quote := string(d.Quote)
	switch {
	case value == null && d.Escape != 0:
		return `\N`
	case value == null:
		return ""
	case d.Quote == 0:
		escapes := []string{`\`, `\\`, "\n", `\n`, "\r", `\r`, "\x1a", `\Z`}
		for _, c := range d.Delimiter {
			escapes = append(escapes, string(c), `\`+string(c))
		}
		return strings.NewReplacer(escapes...).Replace(value)
	case !quotesAll && value != "" && !strings.ContainsAny(value, d.Delimiter+quote+"\\\r\n\x1a"):
		return value
	case d.Escape != 0:
		return quote + strings.NewReplacer(`\`, `\\`, quote, `\`+quote).Replace(value) + quote
	}
	return quote + strings.ReplaceAll(value, quote, quote+quote) + quote
}

func TestWhatAWriterWroteComesBack(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		d := Dialect{
			Delimiter: rapid.SampledFrom([]string{",", ";", "\t", "|", " ", "::", "~|~"}).Draw(t, "delimiter"),
			Quote:     rapid.SampledFrom([]byte{'"', '\'', 0}).Draw(t, "quote"),
		}
		if d.Quote == 0 || rapid.Bool().Draw(t, "escapes") {
			d.Escape = '\\'
		}
		ending := rapid.SampledFrom([]string{"\n", "\r\n", "\r\r\n", "\r"}).Draw(t, "ending")
		d.ReturnEndsLine = ending == "\r"
		table, quotesAll := tables(t), rapid.Bool().Draw(t, "quotes all")
		var lines []string
		for _, row := range table {
			var cells []string
			for _, value := range row {
				cells = append(cells, written(value, d, quotesAll))
			}
			lines = append(lines, strings.Join(cells, d.Delimiter))
		}
		text := strings.Join(lines, ending) + rapid.SampledFrom([]string{"", ending}).Draw(t, "last ending")
		if diff := cmp.Diff(table, cellsOf(t, text, d, rapid.IntRange(1, 64).Draw(t, "block"))); diff != "" {
			t.Fatalf("%q\n%s", text, diff)
		}
	})
}

// Where encoding/csv takes some text, the cells are the same. It has no NULL, skips blank lines, and drops the
// carriage returns before a line feed, so the text has none.
func TestAgainstEncodingCSV(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		parts := rapid.SampledFrom([]string{
			"a", "é", " ", ",", ",", "\n", `"`, `""`, `"x,y"`, "\"x\ny\"", `"x""y"`, `\`,
		})
		text := strings.Join(rapid.SliceOfN(parts, 0, 8).Draw(t, "text"), "")
		theirs := csv.NewReader(strings.NewReader(text))
		theirs.FieldsPerRecord = -1
		want, err := theirs.ReadAll()
		if err != nil {
			t.Skip(err)
		}
		var got [][]string
		for _, row := range cellsOf(t, text, plain, rapid.IntRange(1, 16).Draw(t, "block")) {
			if len(row) == 1 && row[0] == null {
				continue
			}
			for i := range row {
				row[i] = strings.TrimPrefix(row[i], null)
			}
			got = append(got, row)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("%q\n%s", text, diff)
		}
	})
}

func TestWhatDuckDBWroteComesBack(t *testing.T) {
	random, folder := rand.New(rand.NewPCG(1, 1)), t.TempDir()
	table := make([][]string, 2000)
	for i := range table {
		table[i] = make([]string, 3)
		for c := range table[i] {
			for range random.IntN(5) {
				table[i][c] += pieces[random.IntN(len(pieces))]
			}
			if random.IntN(10) == 0 {
				table[i][c] = null
			}
		}
	}
	document, _ := json.Marshal(table)
	if err := os.WriteFile(filepath.Join(folder, "table.json"), document, 0o666); err != nil {
		t.Fatal(err)
	}
	for options, d := range map[string]Dialect{
		"DELIMITER ','":                  plain,
		`DELIMITER ';', NEW_LINE '\r\n'`: {Delimiter: ";", Quote: '"'},
		"DELIMITER '\t', QUOTE ''''":     {Delimiter: "\t", Quote: '\''},
		`ESCAPE '\', FORCE_QUOTE *`:      {Delimiter: ",", Quote: '"', Escape: '\\'},
	} {
		if d.Quote == '\'' {
			options += ", ESCAPE ''''"
		}
		testenv.DuckDB(t, "", fmt.Sprintf(`COPY (
			SELECT nullif(json[1], '%[1]s'), nullif(json[2], '%[1]s'), nullif(json[3], '%[1]s')
			FROM read_json('%[2]s/table.json', format = 'array', records = false, columns = {json: 'VARCHAR[]'})
		) TO '%[2]s/table.csv' (HEADER false, %[3]s)`, null, folder, options))
		text, err := os.ReadFile(filepath.Join(folder, "table.csv"))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(table, cellsOf(t, string(text), d, 1+random.IntN(200))); diff != "" {
			t.Errorf("with %s:\n%.2000s", options, diff)
		}
	}
}
