package xlsx

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestIsWorkbook(t *testing.T) {
	other := func(main, content string) files {
		return files{"_rels/.rels": linksXML(linkXML("w", "officeDocument", main)), main: content}
	}
	tests := []struct {
		name    string
		archive files
		want    bool
	}{
		{"usual", oneSheet(""), true},
		{"damaged", oneSheet("").with(usualWorkbookPart, "<"), true},
		{"no links", oneSheet("").without("_rels/.rels"), true},
		{"another name", other("book.xml", "<workbook/>"), true},
		{"CSV files", files{"a.csv": "a"}, false},
		{"document", other("word/document.xml", "<document/>"), false},
		{"binary workbook", other("xl/workbook.bin", "\x83\x01\x00"), false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := IsWorkbook(unpack(t, test.archive.pack(t))); got != test.want {
				t.Errorf("got %v", got)
			}
		})
	}
}

// severalSheets has a chart, a hidden sheet, and then visible ones, of which one has only a style.
func severalSheets(t *testing.T) *Workbook {
	book := oneSheet(`<row><c t="s"><v>0</v></c></row>`)
	book[usualWorkbookPart] = workbookXML(`<sheets><sheet name="Chart" r:id="c"/>` +
		`<sheet name="Secret" state="veryHidden" r:id="a"/><sheet name="Orders" r:id="a"/>` +
		`<sheet name="ORDERS" r:id="a"/><sheet name="Blank" r:id="b"/></sheets>`)
	book[linksPart] = linksXML(
		linkXML("a", "worksheet", "worksheets/sheet1.xml"),
		linkXML("b", "worksheet", "blank.xml"),
		linkXML("c", "chartsheet", "chart.xml"),
	)
	book["xl/blank.xml"] = sheetXML(`<row><c s="1"/></row>`)
	// Nothing but Rows may read so far.
	book[sheetPart] = strings.TrimSuffix(book[sheetPart], "</worksheet>")
	book[sharedPart] = "<"
	return open(t, book.pack(t))
}

func TestChoose(t *testing.T) {
	workbook := severalSheets(t)
	choices := map[string]string{"": "Orders", "ORDERS": "ORDERS", "orders": "Orders", "secret": "Secret"}
	for name, want := range choices {
		if got, err := workbook.Choose(name); got != want {
			t.Errorf("%q gives %q, %v; want %q", name, got, err, want)
		}
	}
	for name, want := range map[string]string{
		"Blanc":     `did you mean "Blank"?`,
		"Customers": "choose from Secret, Orders, ORDERS, Blank",
		"Chart":     "is not a worksheet",
	} {
		_, err := workbook.Choose(name)
		wantError(t, err, want)
	}
}

func TestOthersWithData(t *testing.T) {
	got, err := severalSheets(t).OthersWithData("Orders")
	must(t, err)
	wantLines(t, got, "Secret", "ORDERS")
}

func TestStrictPrefixedAndRenamedParts(t *testing.T) {
	const spaces = ` xmlns:x="http://purl.oclc.org/ooxml/spreadsheetml/main"` +
		` xmlns:rel="http://purl.oclc.org/ooxml/officeDocument/relationships"`
	strict := strings.NewReplacer(linkSpace, "http://purl.oclc.org/ooxml/officeDocument/relationships")
	book := files{
		"_rels/.rels": strict.Replace(linksXML(linkXML("w", "officeDocument", "/book/main.xml"))),
		"book/main.xml": "\ufeff" + `<?xml version="1.0" encoding="utf-8"?><x:workbook` + spaces + `>` +
			`<x:workbookPr date1904="true"/><x:sheets><x:sheet name="a" rel:id="a"/></x:sheets></x:workbook>`,
		"book/_rels/main.xml.rels": strict.Replace(linksXML(
			linkXML("a", "worksheet", "/Tabs/first%20tab.xml"),
			linkXML("s", "styles", "../looks.xml"),
			linkXML("t", "sharedStrings", "words.xml"),
		)),
		"looks.xml":      `<x:styleSheet` + spaces + `><x:cellXfs><x:xf numFmtId="14"/></x:cellXfs></x:styleSheet>`,
		`book\words.xml`: `<x:sst` + spaces + `><x:si><x:t>a</x:t></x:si></x:sst>`,
		"tabs/first tab.xml": `<x:worksheet` + spaces + `><x:sheetData><x:row xmlns:r="r">` +
			`<x:c t="s"><x:v>0</x:v></x:c><x:c><x:v>1</x:v></x:c></x:row></x:sheetData></x:worksheet>`,
	}
	wantLines(t, mustRead(t, book.pack(t)), "1: text a|moment 1904-01-02")
}

func TestMissingParts(t *testing.T) {
	for _, name := range []string{usualWorkbookPart, linksPart, usualStylesPart, sharedPart, sheetPart} {
		t.Run(name, func(t *testing.T) {
			book := oneSheet(`<row><c t="s"><v>0</v></c><c><v>1</v></c></row>`).without(name)
			_, err := readLines(t, book.pack(t), Range{})
			wantError(t, err, name+" is missing")
		})
	}
}

func TestWorkbookFromExcelize(t *testing.T) {
	const name = "Sheet1"
	file := excelize.NewFile()
	must(t, file.SetCellStr(name, "A1", "merged"))
	must(t, file.MergeCell(name, "A1", "B2"))
	must(t, file.SetCellRichText(name, "C1", []excelize.RichTextRun{{Text: "a "}, {Text: "b"}}))
	must(t, file.SetColVisible(name, "C", false))
	must(t, file.SetCellFormula(name, "A4", "A1+B1"))
	wantLines(t, mustRead(t, packExcelize(t, file)), "1: text merged|empty|text a b", "4: error =A1+B1")
}
