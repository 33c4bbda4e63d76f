package csvtext

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/drivers/internal/grid"
)

// null stands for a cell that is grid.Empty.
const null = "∅"

// record is a row as the tests compare it.
type record struct {
	Line      int64
	Cells     []string
	Fault     grid.Fault
	HasReturn bool
}

var plain = Dialect{Delimiter: ",", Quote: '"'}

func readAll(reader *Reader) (records []record, err error) {
	var block grid.Block
	for {
		if err := reader.Read(&block); errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return records, err
		}
		for i := range block.Rows {
			row := &block.Rows[i]
			r := record{Line: row.Line, Fault: row.Fault, HasReturn: row.HasReturn}
			for _, cell := range block.Cells(row) {
				text := string(block.Bytes(cell.Span))
				if cell.Kind == grid.Empty {
					text = null
				}
				r.Cells = append(r.Cells, text)
			}
			records = append(records, r)
		}
	}
}

func split(text string, d Dialect, blockBytes int) ([]record, error) {
	reader := NewReader(strings.NewReader(text), d)
	reader.BlockBytes = blockBytes
	return readAll(reader)
}

// spell gives each record as its line, a colon, and its cells between bars or else its fault.
func spell(records []record) (rows []string) {
	faults := map[grid.Fault]string{grid.StrayQuote: "stray", grid.EndlessQuote: "endless", grid.TooWide: "wide"}
	for _, r := range records {
		text := strings.Join(r.Cells, "|")
		if r.Fault != grid.Sound {
			text = faults[r.Fault]
		}
		rows = append(rows, fmt.Sprintf("%d:%s", r.Line, text))
	}
	return rows
}

func TestSplitting(t *testing.T) {
	escaped, dump := Dialect{Delimiter: ",", Quote: '"', Escape: '\\'}, Dialect{Delimiter: "\t", Escape: '\\'}
	for name, c := range map[string]struct {
		text    string
		dialect Dialect
		want    []string
	}{
		"NULL and the empty string":  {`,""`, plain, []string{"1:∅|"}},
		"a blank line":               {"a\n\nb\n", plain, []string{"1:a", "2:∅", "3:b"}},
		"lines within a value":       {"\"a\nb\r\nc\",1\nx,2", plain, []string{"1:a\nb\r\nc|1", "4:x|2"}},
		"doubled quotes":             {`"a ""b""",""""`, plain, []string{`1:a "b"|"`}},
		"a quote within a value":     {`5" pipe,x`, plain, []string{`1:5" pipe|x`}},
		"spaces around quotes":       {`"a" , "b,c"`, plain, []string{"1:a|b,c"}},
		"a stray carriage return":    {"a\rb,c\r\nd,e\r\n", plain, []string{"1:a\rb|c", "2:d|e"}},
		"two carriage returns":       {"a,b\r\r\nc,d\r\r\n", plain, []string{"1:a|b", "2:c|d"}},
		"LF CR":                      {"a\n\rb\n\r", plain, []string{"1:a", "2:b", "3:∅"}},
		"Ctrl-Z":                     {"a,b\r\n\x1a", plain, []string{"1:a|b"}},
		"Ctrl-Z within a value":      {"a\x1ab\n", plain, []string{"1:a\x1ab"}},
		"text after a quote":         {"\"a\"b,1\nc,2\n", plain, []string{"1:stray", "2:c|2"}},
		"an open quote takes no row": {"1,\"a\n2,b\n3,\"c\"\n", plain, []string{"1:stray", "2:2|b", "3:3|c"}},
		"a quote that never closes":  {"1,\"a\n2,b\n", plain, []string{"1:endless", "2:2|b"}},
		"a row of delimiters":        {strings.Repeat(",", maxCells+5) + "\na", plain, []string{"1:wide", "2:a"}},
		"no quoting":                 {`"a,"b`, Dialect{Delimiter: ","}, []string{`1:"a|"b`}},
		"a long delimiter":           {"a~|~b|c~~|~", Dialect{Delimiter: "~|~"}, []string{"1:a|b|c~|∅"}},
		"escapes":                    {`"5\" x",a\,b,\N,"\N"`, escaped, []string{`1:5" x|a,b|∅|\N`}},
		"an unknown escape":          {`C:\data\\x`, escaped, []string{`1:C:\data\x`}},
		"a dump":                     {"a\\tb\t\t\\N\t\"\\\nc\nd", dump, []string{"1:a\tb||∅|\"\nc", "3:d"}},
		"lines that end in CR": {
			"a,b\r\"c\rd\",e\rf,g", Dialect{Delimiter: ",", Quote: '"', ReturnEndsLine: true},
			[]string{"1:a|b", "2:c\rd|e", "4:f|g"},
		},
		"comments and skipped lines": {
			"\"title\n#\"x\na,#b\n\"\n#c\",1\n", Dialect{Delimiter: ",", Quote: '"', Comment: "#", Skip: 1},
			[]string{"3:a|#b", "4:\n#c|1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, blockBytes := range []int{1, 2, 3, 7, 0} {
				records, err := split(c.text, c.dialect, blockBytes)
				if diff := cmp.Diff(c.want, spell(records)); diff != "" || err != nil {
					t.Errorf("in blocks of %d bytes: %v\n%s", blockBytes, err, diff)
				}
			}
		})
	}
}

func TestTheLimitOnARow(t *testing.T) {
	for length, isRefused := range map[int]bool{100: false, 101: true, 5000: true} {
		reader := NewReader(strings.NewReader("a\n"+strings.Repeat("x", length)+"\r\nb\n"), plain)
		reader.BlockBytes, reader.MaxRowBytes = 16, 100
		records, err := readAll(reader)
		tooLong, ok := errors.AsType[grid.TooLongError](err)
		if ok != isRefused || (ok && tooLong.Line != 2) || (!ok && len(records) != 3) {
			t.Errorf("a row of %d bytes gives %d rows and the error %v", length, len(records), err)
		}
	}
}

func TestEndsInReturn(t *testing.T) {
	for start, want := range map[string]bool{
		"a\rb\r": true, "a\r": true, "a\r\nb": false, "a\r\r\nb": false, "\"a\rb\"\nc": false, "a": false,
	} {
		if EndsInReturn([]byte(start), '"') != want {
			t.Errorf("%q: want %t", start, want)
		}
	}
}

// FuzzReader checks that any text has the same rows, however it is cut into blocks, and that their lines rise.
func FuzzReader(f *testing.F) {
	f.Add("a,\"b\"\"\n\",c\r\n#x\n\\N,\\\"\r\r\n\x1a", uint8(0), uint8(3))
	f.Add("a::\"b\" ::\rc:\"\r\n", uint8(255), uint8(1))
	f.Fuzz(func(t *testing.T, text string, choices, blockBytes uint8) {
		chosen := func(bit int) bool { return choices&(1<<bit) != 0 }
		d := Dialect{Delimiter: []string{",", "\t", " ", "::"}[choices%4], ReturnEndsLine: chosen(2)}
		if !chosen(3) {
			d.Quote = '"'
		}
		if chosen(4) {
			d.Escape = '\\'
		}
		if chosen(5) {
			d.Comment = "//"
		}
		if chosen(6) {
			d.Skip = 1
		}
		whole, wholeErr := split(text, d, len(text)+1)
		cut, cutErr := split(text, d, int(blockBytes)+1)
		if diff := cmp.Diff(whole, cut); diff != "" || wholeErr != nil || cutErr != nil {
			t.Fatalf("%+v: %v, %v\n%s", d, wholeErr, cutErr, diff)
		}
		for i := 1; i < len(whole); i++ {
			if whole[i].Line <= whole[i-1].Line {
				t.Fatalf("the lines do not rise: %q", spell(whole))
			}
		}
	})
}
