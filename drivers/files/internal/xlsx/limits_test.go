package xlsx

import (
	"os"
	"strings"
	"testing"
)

func TestLimits(t *testing.T) {
	const longRow = "the row is longer than the limit of 32 MiB"
	repeat := strings.Repeat
	number := `<row><c><v>1</v></c></row>`
	tests := []struct {
		name string
		book func() files
		want string
	}{
		{"long cell", func() files {
			return oneSheet(`<row><c t="str"><v>` + repeat("a", 34<<20) + `</v></c></row>`)
		}, longRow},
		{"one string many times", func() files {
			row := `<row>` + repeat(`<c t="s"><v>0</v></c>`, 1000) + `</row>`
			return oneSheet(row).with(sharedPart, `<sst><si><t>`+repeat("a", 1<<20)+`</t></si></sst>`)
		}, longRow},
		{"many attributes", func() files { return oneSheet(`<row` + repeat(` a=""`, 1<<19) + `/>`) }, "tag is longer"},
		{"tag after text", func() files { return oneSheet(` <row a="` + repeat("a", 3<<20) + `"/>`) }, "tag is longer"},
		{"long name", func() files { return oneSheet(`<` + repeat("a", 2000) + `/>`) }, "name is longer"},
		{"deep nesting", func() files { return oneSheet(`<row><extLst>` + repeat("<a>", 200)) }, "nested deeper"},
		{"many cells", func() files { return oneSheet(`<row>` + repeat("<c/>", 20000) + `</row>`) }, "16384 cells"},
		{"many styles", func() files {
			styles := `<cellXfs>` + repeat("<xf/>", maxExcerptElements) + `</cellXfs>`
			return oneSheet(number).with(usualStylesPart, stylesXML(styles))
		}, "more than the limit of 200000 XML elements"},
		{"many sheets", func() files {
			sheets := `<sheets>` + repeat(`<sheet name="a" r:id="a"/>`, maxSheets+1) + `</sheets>`
			return oneSheet(number).with(usualWorkbookPart, workbookXML(sheets))
		}, "more than the limit of 10000 sheets"},
		{"large list of sheets", func() files {
			return oneSheet(number).with(usualWorkbookPart, workbookXML(repeat(" ", maxSmallPartBytes)))
		}, "xl/workbook.xml is larger than the limit"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := readLines(t, test.book().pack(t), Range{})
			wantError(t, err, test.want)
		})
	}
}

func TestUnusedStylesDoNotCount(t *testing.T) {
	unused := `<cellStyles>` + strings.Repeat("<cellStyle/>", maxExcerptElements) + `</cellStyles>`
	styles := stylesXML(unused + `<cellXfs><xf numFmtId="14"/></cellXfs><dxfs/>`)
	book := oneSheet(`<row><c><v>45366</v></c></row>`).with(usualStylesPart, styles)
	wantLines(t, mustRead(t, book.pack(t)), "1: moment 2024-03-15")
}

func TestTextMayBeLongerThanATag(t *testing.T) {
	long := strings.Repeat("a", maxTagBytes+1<<20)
	row := `<row><c t="str"><v>` + long + `<![CDATA[` + long + `]]>` + long + `</v></c></row>`
	if lines := mustRead(t, oneSheet(row).pack(t)); lines[0] != "1: text "+long+long+long {
		t.Error("the text changed")
	}
}

func TestSharedStringsInTemporaryFiles(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	workbook := open(t, oneSheet(`<row><c t="s"><v>2</v></c><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`).pack(t))
	workbook.shared.text.inMemory = 3
	workbook.shared.ends.inMemory = 12
	lines, err := linesOf(workbook, Range{})
	must(t, err)
	wantLines(t, lines, "1: text 東京 |text first|text ")
	if workbook.shared.text.file == nil {
		t.Error("the strings stayed in memory")
	}
	must(t, workbook.Close())
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("%v is left: %v", left, err)
	}
}
