package files

import (
	"strings"
	"testing"
)

const twoRows = "id int64, name string\n1|Ann\n2|Bo"

func TestLineEndings(t *testing.T) {
	checkExamples(t, map[string]example{
		"CR CR LF": {"id,name\r\r\n1,Ann\r\r\n2,Bo\r\r\n", "", twoRows + "$"},
		"CR alone": {"id,name\r1,Ann\r2,Bo\r", "", twoRows + "$"},
		"Ctrl-Z":   {"id,name\r\n1,Ann\r\n2,Bo\r\n\x1a", "", twoRows + "$"},
		"a stray CR": {
			"who,note\r\nAnn,first\rsecond\r\n", "", "who string, note string\nAnn|first\rsecond$",
		},
		"CR between rows":       {"a,b\n1,2\r3,4\n", "", "a line 2 has a carriage return"},
		"CR in a single column": {"n\r\n100\r250\r375\r", "", "a line 2 has a carriage return"},
		"CR among short rows":   {"a,b\n1\r3,4\n", "short_rows: pad", "a line 2 has a carriage return"},
	})
}

func TestDialects(t *testing.T) {
	const dump = "id\tqty\tnote\n1\t\\N\tone\\ttwo\n2\t7\tC:\\\\tmp\n3\t8\t\n"
	checkExamples(t, map[string]example{
		"colons":            {"id::name\n1::Ann\n2::Bo\n", "", twoRows + "$"},
		"tildes and a bar":  {"id~|~name\n1~|~Ann\n2~|~Bo\n", "", twoRows + "$"},
		"a named one":       {"id<>name\n1<>Ann\n2<>Bo\n", "delimiter: <>", twoRows + "$"},
		"doubled bars":      {"id||name\n1||Ann\n2||Bo\n", "", twoRows + "$"},
		"a bad quote in it": {"id~|~name\n1~|~Ann\n2~|~\"Big\" Bo\n", "", "a line 3: a quoted value is not closed"},
		"ditto marks in it": {"id~|~name\n1~|~\"\n2~|~\"\n", "", "id int64, name string\n…[folded_rows]"},
		"an empty column":   {"1||x\n2||y\n", "", "column_1 …\n1|NULL|x\n2|NULL|y\n"},
		"and no header":     {"a||x\nb||y\n", "header: false", "column_1 …\na|NULL|x\nb|NULL|y$"},
		"decimal commas": {
			"52,52;13,40\n48,13;11,58\n", "header: false", "column_1 …\n52.52|13.40\n48.13|11.58$",
		},
		"and names": {
			"Kurz, Ute;7,25\nLi, Bo;1,50\n", "header: false", "column_1 …\nKurz, Ute|7.25\nLi, Bo|1.50$",
		},
		"semicolons in values": {"1,a;b,x\n2,c;d,y\n", "header: false", "column_1 …\n1|a;b|x\n2|c;d|y$"},
		"colons in values":     {"symbol\nstd::map\nstd::set\n", "", "symbol string\nstd::map\nstd::set$"},
		"Excel's hint":         {"sep=;\nid;name\n1;Ann\n2;Bo\n", "", twoRows + "$"},
		"an escaped quote": {
			"id,note\n1,\"a 5\\\" nail\"\n", "", `a line 2: a quoted value…set read: {escape: '\'}`,
		},
		"and its setting": {
			"id,note\n1,\"a 5\\\" nail\"\n", `escape: '\'`, "id int64, note string\n1|a 5\" nail$",
		},
		"a dump": {dump, "", "id int64, qty string…[backslash_escapes]"},
		"a dump's setting": {
			dump, `escape: '\'`, "id int64, qty int64, note string\n1|NULL|one\ttwo\n2|7|C:\\tmp\n3|8|$",
		},
		"comments":       {"#a\nid,name\n1,Ann\n# \"b\n2,Bo\n", "comment: '#'", twoRows + "$"},
		"a late comment": {"id,name\n1,Ann\n# b\n2,Bo\n", "", "a line 3 has 1 cell…{comment: '#'}"},
		"iso-8859-1":     {"name\na\x81b\n", "encoding: iso-8859-1", "name string\na\u0081b$"},
		"windows-1252":   {"name\na\x81b\n", "encoding: windows-1252", "a line 2 is not valid windows-1252"},
	})
}

func TestHeaders(t *testing.T) {
	const summary = "\"Account:\";\"X1\";\n\n\"Since:\";\"May\";\n\"Search:\";\"\";\"memo\";\n\n"
	checkExamples(t, map[string]example{
		"comments above": {"# by logger\n# units: m, s\nid,name\n1,Ann\n2,Bo\n", "", twoRows + "\n…{skip: 2}"},
		"a bank's summary": {
			summary + "Day;Memo;Payee;Ref;Amount;\n20.10.2018;rent;Z;r;-9,00;\n", "",
			"Day date, Memo string, Payee string, Ref string, Amount decimal(18,2)\n2018-10-20|…{skip: 5}",
		},
		"a padded title of two lines": {
			"Report,,\nDate:,2024-01-01,\n,,\nid,name,n\n1,Ann,5\n", "", "id int64…\n1|Ann|5\n…{skip: 3}",
		},
		"sparse first rows":   {"al,,\nbo,,\ncy,x,y\ndi,z,w\n", "", "a …if line 3 is the header, set read: {skip: 2}"},
		"a delimiter ends it": {"id,name,\n1,Ann\n2,Bo\n", "", twoRows + "$"},
		"a sparse first row":  {"alice,,\nbob,x,y\ncy,z,w\n", "", "a …{header: false}"},
		"and its setting":     {"alice,,\nbob,x,y\n", "header: false", "column_1 …\nalice|NULL|NULL\nbob|x|y$"},
		"a repeated header":   {"id,name\n1,Ann\nid,name\n2,Bo\n", "", "a line 3 repeats the header…on_bad_row"},
		"set aside":           {"id,name\n1,Ann\nid,name\n2,Bo\n", "on_bad_row: quarantine", twoRows + "$"},
	})
}

func TestFootersAndShortRows(t *testing.T) {
	const rows = "id,name\n1,Ann\n2,Bo\n"
	many := "id,name\n" + strings.Repeat("1,Ann\n", 200_000)
	checkExamples(t, map[string]example{
		"a total":              {"id,n\na,1\nb,2\nTotal,3\n", "", "id string…[footer_rows]…{skip_footer: 1}"},
		"a closing line":       {rows + "End\n", "", "a line 4 has 1 cell…{skip_footer: 1}"},
		"empty lines after it": {rows + "\nEnd\n\"2 rows\n\n,\n", "skip_footer: 2", twoRows + "\n"},
		"a comment in it":      {rows + "End\n# 2 rows\n", "skip_footer: 2, comment: '#'", twoRows + "$"},
		"a footer of all rows": {rows, "skip_footer: 5", "id string, name string$"},
		"a footer of many blocks": {
			many + strings.Repeat(strings.Repeat("x", 200)+"\n", 9000), "skip_footer: 9000", "id int64",
		},
		"a short row": {
			"a,b,c\n1,x,y\n2,x\n", "", "a line 3 has 2 cells, but line 1 has 3: if the missing",
		},
		"padded":                    {"a,b,c\n1,x,y\n2,x\n3\n", "short_rows: pad", "a int64…\n2|x|NULL\n3|NULL|NULL$"},
		"a delimiter ends each row": {"id,name\n1,Ann,\n2,Bo,\n", "on_bad_row: quarantine", twoRows + "$"},
		"or just one":               {rows + "3,,\n", "", twoRows + "\n3|NULL\n…[surplus_cells]…line 4"},
		"which is set aside":        {rows + "3,,\n", "on_bad_row: quarantine", twoRows + "$"},
		"a long row":                {rows + "3,Cy,x\n", "short_rows: pad", "a line 4 has 3 cells"},
	})
}

func TestSpellings(t *testing.T) {
	checkExamples(t, map[string]example{
		"signed amounts":    {"n\n-3.40\n+50.00\n", "", "n decimal(18,2)\n-3.40\n50.00$"},
		"telephones":        {"n\n+4915112345678\n+1.4155550123\n", "", "n string\n+4915112345678\n+1.4155550123$"},
		"spaces":            {"a;n\nx;1 234,50\ny;18,00\n", "", "a string, n decimal(18,2)\nx|1234.50\ny|18.00$"},
		"no-break spaces":   {"a;n\nx;1\u00a0234,50\n", "", "a string, n decimal(18,2)\nx|1234.50$"},
		"apostrophes":       {"n\n1'234.50\n", "", "n decimal(18,2)\n1234.50$"},
		"codes with spaces": {"n\n555 123\n", "", "n string\n555 123$"},
		"currency":          {"n\n$18.00\n$7.25\n", "", `n string…currency_symbol: "$"`},
		"versions":          {"v\n1.1\n1.10\n1.2\n", "", "v decimal(18,2)…1.1 and 1.10 become one number"},
		"mixed scales":      {"v\n1.1\n1.25\n", "", "v decimal(18,2)\n1.10\n1.25$"},
		"one bad date":      {"d\n2024-01-10\n2024-01-11\nn/a\n", "", "d string…[mostly_dates]…null_values"},
	})
}

func TestOneFilesDecimalCommaDoesNotRegroupAnothers(t *testing.T) {
	const commas = "k;v\nc;1,5\n"
	for other, want := range map[string]string{
		"k,v\na,1.500\n": "k string, v string\nc|1,5\na|1.500\n",
		"k;v\na;1.500\n": "k string, v decimal(18,1)\nc|1.5\na|1500.0",
	} {
		if got := result(t.Context(), request(t, "", commas, other)); !strings.HasPrefix(got, want) {
			t.Errorf("beside %q, got %q", other, got)
		}
	}
}

func TestSettingsThatCannotBe(t *testing.T) {
	examples := map[string]example{}
	for read, want := range map[string]string{
		"short_rows: yes":   "read: short_rows is fail or pad",
		"on_bad_row: skip":  "read: on_bad_row is fail or quarantine",
		"skip_footer: -1":   "read: skip_footer counts lines",
		"escape: ab":        "read: escape is one character",
		`delimiter: "\""`:   "read: delimiter is tab, or",
		"member: '['":       "read: member is a glob",
		"format: xml":       "read: format is csv",
		"encoding: klingon": "unknown encoding",
		"records: data":     "a int64…read.records does nothing for csv",
	} {
		examples[read] = example{"a\n1\n", read, want}
	}
	checkExamples(t, examples)
}
