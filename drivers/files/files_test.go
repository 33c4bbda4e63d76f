package files

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/internal/drivertest"
)

const clean = "id,name\n1,Ann\n2,Bo\n"

func TestPackedFiles(t *testing.T) {
	// This is clean, as bzip2 packs it. Go has no writer.
	const bz2 = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x82\x08\x0d\xb6\x00\x00\x06\xdd\x00\x00\x10\x00" +
		"\x04\x30\x00\x30\x00\x26\x23\xa0\x00\x22\x26\x98\xd2\x36\x42\x01\xa0\x0f\x15\x43\x03\x5b" +
		"\x02\xa5\x4d\x15\xa2\xee\x48\xa7\x0a\x12\x10\x41\x01\xb6\xc0"
	var tarred bytes.Buffer
	_ = tar.NewWriter(&tarred).WriteHeader(&tar.Header{Name: "a.csv"})
	mixed := zipped("README.txt", "Hello", "day/2.csv", "id,name\n2,Bo\n", "day/1.csv.gz", gzipped("id,name\n1,Ann\n"))
	checkExamples(t, map[string]example{
		"bz2":              {bz2, "", twoRows + "$"},
		"zip":              {zipped("a.csv", clean, "__MACOSX/._a.csv", "\x00", "empty/", ""), "", twoRows + "$"},
		"members in order": {mixed, "member: '*.csv*'", twoRows + "$"},
		"no such member":   {mixed, "member: '*.json'", `a: no member matches "*.json"`},
		"two formats": {
			zipped("a.csv", clean, "b.json", "{}"), "", "a/a.csv is csv, but a/b.json is json…member",
		},
		"a member's bad line": {zipped("a.csv", clean+"1,2,3\n"), "", "a/a.csv line 4 has 3 cells"},
		"a zip in a zip":      {zipped("a.zip", zipped("a.csv", clean)), "", "a/a.zip: it is an archive inside"},
		"a cut zip":           {zipped("a.csv", clean)[:60], "", "a: it starts as a zip archive"},
		"a cut gzip":          {gzipped(clean)[:30], "", "a is cut off"},
		"tar.gz":              {gzipped(tarred.String()), "", "a: it is a tar archive"},
		"XML":                 {`<?xml version="1.0"?><rows><row id="1"/></rows>`, "", "a: it is XML"},
		"names in brackets":   {"<DATE>,<OPEN>\n1,2\n", "", "<DATE> int64, <OPEN> int64\n1|2$"},
		"a long line":         {gzipped(strings.Repeat("x", 40<<20)), "", "a line 1: the row is longer than the limit"},
		"a bomb":              {zipped("a.csv", strings.Repeat("\n", 257<<20)), "", "a: it expands past the limit"},
	})
}

// workbook has the rows on its first sheet from cell B1 on, and one cell on a second sheet if that is named.
func workbook(t *testing.T, second string, rows ...[]any) string {
	book := excelize.NewFile()
	var err error
	for i, row := range rows {
		err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("B", i+1), &row))
	}
	if second != "" {
		_, sheetErr := book.NewSheet(second)
		err = errors.Join(err, sheetErr, book.SetSheetCol(second, "A1", &[]any{"n", 7}))
	}
	written, writeErr := book.WriteToBuffer()
	if err = errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	return written.String()
}

func TestWorkbooks(t *testing.T) {
	header, ann, bo := []any{"id", "name"}, []any{1, "Ann"}, []any{2, "Bo"}
	checkExamples(t, map[string]example{
		"a margin": {workbook(t, "", header, ann, bo), "", twoRows + "$"},
		"a title": {
			workbook(t, "", []any{"Sales in March"}, nil, header, ann, bo), "", twoRows + "\n…row 3…{skip: 2}",
		},
		"empty rows": {workbook(t, "", header, ann, nil, bo), "", twoRows + "\n…[empty_rows]"},
		"kept": {
			workbook(t, "", header, ann, nil, bo), "keep_empty_rows: true", "id int64…\nNULL|NULL\n2|Bo$",
		},
		"a footer": {workbook(t, "", header, ann, bo, []any{"Total", 3}), "skip_footer: 1", twoRows + "$"},
		"a range": {
			workbook(t, "", header, ann, bo, []any{3, "Cy", "note"}), "range: B1:C3", twoRows + "$",
		},
		"two sheets":          {workbook(t, "More", header, ann, bo), "", twoRows + "\n…[other_sheets]…\"More\""},
		"the second":          {workbook(t, "More", header, ann, bo), "sheet: More", "n int64\n7$"},
		"a space in its name": {workbook(t, "B ", header, ann, bo), "sheet: B", "n int64\n7$"},
		"in a zip":            {zipped("a.xlsx", workbook(t, "", header, ann, bo)), "", twoRows + "$"},
		"types": {
			workbook(t, "", []any{"zip", "price", "paid", "digits"}, []any{"00420", 19.99, true, "12"}), "locale: de",
			"zip string, price decimal(18,2), paid bool, digits string\n00420|19.99|true|12$",
		},
	})
}

func TestRowsKeepTheirOrderAcrossBlocksAndFiles(t *testing.T) {
	for format, spell := range map[string]func(id int) string{
		"csv":  func(id int) string { return fmt.Sprintf("%d,\"a\n%[1]d\"\n", id) },
		"json": func(id int) string { return fmt.Sprintf("{\"id\":%d,\"s\":\"a\\n%[1]d\"}\n", id) },
	} {
		t.Run(format, func(t *testing.T) {
			var contents, want []string
			for _, count := range []int{1, 150_000, 0, 2, 3000, 1} {
				text := bytes.NewBufferString(map[string]string{"csv": "id,s\n"}[format])
				for range count {
					want = append(want, fmt.Sprintf("%d|a\n%[1]d", len(want)+1))
					text.WriteString(spell(len(want)))
				}
				contents = append(contents, text.String())
			}
			got := result(t.Context(), request(t, "format: "+format, contents...))
			if got != "id int64, s string\n"+strings.Join(want, "\n") {
				t.Errorf("got %.300q", got)
			}
		})
	}
}

func TestAFileThatChangesBetweenThePassesIsRefused(t *testing.T) {
	rows := strings.Repeat("1,2\n", 100_000)
	for name, versions := range map[string][2]string{
		"swapped columns": {"a,b\n1,2\n", "b,a\n2,1\n"},
		"a late value":    {"a,b\n" + rows + "3,4\n", "a,b\n" + rows + "3,5\n"},
		"cut short":       {"a,b\n" + rows, "a,b\n" + rows[:input.StretchBytes-4]},
		"JSON":            {`{"a":1,"b":2}`, `{"b":1,"a":2}`},
	} {
		t.Run(name, func(t *testing.T) {
			f, described, _, err := described(t.Context(), request(t, "", versions[0]))
			if err != nil {
				t.Fatal(err)
			}
			defer f.Close()
			before, _ := os.Stat("a")
			write(t, "a", versions[1])
			_ = os.Chtimes("a", before.ModTime(), before.ModTime()) // so that only its bytes tell
			if _, err := drivertest.Exported(t.Context(), described); !errors.Is(err, input.ErrChanged) {
				t.Errorf("got %v", err)
			}
		})
	}
}

// endless is a pipe that never ends a line, and counts what it gives.
type endless struct{ given int }

func (e *endless) Read(into []byte) (int, error) {
	e.given += copy(into, slices.Repeat([]byte("x"), len(into)))
	return len(into), nil
}

func TestStandardInput(t *testing.T) {
	read := func(stdin io.Reader) string {
		r := request(t, "")
		r.Paths, r.Stdin = []string{"-"}, stdin
		return result(t.Context(), r)
	}
	for _, content := range []string{clean, gzipped(clean), zipped("a.csv", clean)} {
		if got := read(strings.NewReader(content)); got != twoRows {
			t.Errorf("got %q", got)
		}
	}
	var pipe endless
	if got := read(&pipe); !strings.Contains(got, "longer than the limit") || pipe.given > 40<<20 {
		t.Errorf("after %d bytes, got %q", pipe.given, got)
	}
}

// FuzzFiles checks that any bytes give rows or a message, and that the types inferred from CSV or JSON hold its values.
func FuzzFiles(f *testing.F) {
	f.Add("Title\n\nid;day;n\n1;25.06.2024;1.234,50\n2;;\"7\"\n")
	f.Add("{\"a\":[1,{\"b\":NaN}],\"t\":\"2024-01-02T03:04:05Z\"}\n{\"a\":null,\"n\":1e3}")
	f.Fuzz(func(t *testing.T, content string) {
		files, described, _, err := described(t.Context(), request(t, "on_bad_row: quarantine", content))
		if err != nil {
			return
		}
		defer files.Close()
		if _, err := drivertest.Exported(t.Context(), described); err != nil && len(described.Layout.Columns) > 0 {
			t.Fatal(err)
		}
	})
}
