package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/typejig/typejig/drivers/internal/grid"
)

const (
	mainSpace  = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	linkSpace  = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	sheetPart  = "xl/worksheets/sheet1.xml"
	sharedPart = "xl/sharedStrings.xml"
	linksPart  = "xl/_rels/workbook.xml.rels"
)

var kindNames = map[grid.Kind]string{
	grid.Empty: "empty", grid.Text: "text", grid.Number: "number", grid.Bool: "bool",
	grid.Moment: "moment", grid.Duration: "duration", grid.Error: "error",
}

// tester is a test, a benchmark or a property.
type tester interface {
	Helper()
	Fatal(args ...any)
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || errors.Is(err, io.EOF) || !strings.Contains(err.Error(), want) {
		t.Fatalf("got the error %v, want %q", err, want)
	}
}

func wantLines(t tester, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal("(-want +got):\n" + diff)
	}
}

// files is the content of an archive by name.
type files map[string]string

// oneSheet is a workbook of some rows. Its styles from 1 are a date, a date with a time, a time and elapsed time.
func oneSheet(rows string) files {
	return files{
		"_rels/.rels":     linksXML(linkXML("w", "officeDocument", "xl/workbook.xml")),
		usualWorkbookPart: workbookXML(`<sheets><sheet name="Data" sheetId="1" r:id="a"/></sheets>`),
		linksPart: linksXML(
			linkXML("a", "worksheet", "worksheets/sheet1.xml"),
			linkXML("s", "styles", "styles.xml"),
			linkXML("t", "sharedStrings", "sharedStrings.xml"),
		),
		usualStylesPart: stylesXML(`<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="22"/>` +
			`<xf numFmtId="21"/><xf numFmtId="46"/></cellXfs>`),
		sharedPart: `<sst><si><t>first</t></si><si/>` +
			`<si><r><rPr><b/></rPr><t>東</t></r><r><t>京 </t></r><rPh><t>トウキョウ</t></rPh></si></sst>`,
		sheetPart: sheetXML(rows),
	}
}

func (f files) with(name, content string) files {
	f[name] = content
	return f
}

func (f files) without(name string) files {
	delete(f, name)
	return f
}

func sheetXML(rows string) string {
	return `<worksheet xmlns="` + mainSpace + `"><sheetData>` + rows + `</sheetData></worksheet>`
}

func workbookXML(content string) string {
	return `<workbook xmlns="` + mainSpace + `" xmlns:r="` + linkSpace + `">` + content + `</workbook>`
}

func stylesXML(content string) string {
	return `<styleSheet xmlns="` + mainSpace + `">` + content + `</styleSheet>`
}

func linksXML(links ...string) string {
	return `<Relationships>` + strings.Join(links, "") + `</Relationships>`
}

func linkXML(id, kind, target string) string {
	return fmt.Sprintf(`<Relationship Id=%q Type="%s/%s" Target=%q/>`, id, linkSpace, kind, target)
}

// pack does not compress, so that a test can find and change a byte.
func (f files) pack(t tester) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		must(t, err)
		_, err = io.WriteString(part, f[name])
		must(t, err)
	}
	must(t, archive.Close())
	return packed.Bytes()
}

func packExcelize(t tester, file *excelize.File) []byte {
	packed, err := file.WriteToBuffer()
	must(t, err)
	must(t, file.Close())
	return packed.Bytes()
}

func unpack(t tester, packed []byte) *zip.Reader {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	must(t, err)
	return archive
}

func open(t tester, packed []byte) *Workbook {
	t.Helper()
	workbook, err := Open(unpack(t, packed))
	must(t, err)
	return workbook
}

// eachBlock visits the blocks of the first sheet.
func eachBlock(workbook *Workbook, within Range, visit func(*grid.Block)) error {
	rows, err := workbook.Rows("", within)
	if err != nil {
		return err
	}
	defer rows.Close()
	var block grid.Block
	for {
		if err := rows.Read(&block); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		visit(&block)
	}
}

// readLines spells each row of the first sheet as in "3: text a|empty|number 1".
func readLines(t tester, packed []byte, within Range) ([]string, error) {
	workbook, err := Open(unpack(t, packed))
	if err != nil {
		return nil, err
	}
	defer workbook.Close()
	return linesOf(workbook, within)
}

func linesOf(workbook *Workbook, within Range) (lines []string, err error) {
	err = eachBlock(workbook, within, func(block *grid.Block) {
		for _, row := range block.Rows {
			var cells []string
			for _, cell := range block.Cells(&row) {
				spelled := kindNames[cell.Kind]
				if cell.Kind != grid.Empty {
					spelled += " " + string(block.Bytes(cell.Span))
				}
				cells = append(cells, spelled)
			}
			lines = append(lines, fmt.Sprintf("%d: %s", row.Line, strings.Join(cells, "|")))
		}
	})
	return lines, err
}

func mustRead(t tester, packed []byte) []string {
	t.Helper()
	lines, err := readLines(t, packed, Range{})
	must(t, err)
	return lines
}
