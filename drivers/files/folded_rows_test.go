package files

import (
	"strings"
	"testing"
)

func TestRowsBetweenStrayQuotes(t *testing.T) {
	const (
		header  = "id,name,size\n"
		columns = "id int64, name string, size string\n"
		warned  = `id…[folded_rows]…line 2…{quote: ""}`
		ditto   = header + "1,\",s\n2,\",m\n"
	)
	checkExamples(t, map[string]example{
		"ditto marks":          {ditto, "", warned},
		"a row between them":   {header + "1,\"Al,s\n2,Bo,m\n3,Cy\",l\n", "", warned},
		"a blank line":         {header + "1,\"Al,s\n\n3,Cy\",l\n", "", warned},
		"in the first column":  {header + "\"1,Al,s\n2\",Bo,m\n", "", warned},
		"in the last column":   {header + "1,Al,\"\n2,Bo,5\"\n", "", warned},
		"beside a real quote":  {header + "1,\"Al,s\n2,Bo\",\"m,l\"\n", "", warned},
		"in two columns":       {header + "1,\"Al,s\n2,Bo,5\"\n", "short_rows: pad", warned},
		"CR LF":                {strings.ReplaceAll(ditto, "\n", "\r\n"), "", warned},
		"CR alone":             {strings.ReplaceAll(ditto, "\n", "\r"), "", warned},
		"tabs":                 {strings.ReplaceAll(ditto, ",", "\t"), "", warned},
		"a long delimiter":     {strings.ReplaceAll(ditto, ",", "::"), "", warned},
		"spaced commas":        {strings.ReplaceAll(ditto, ",", ", "), "", warned},
		"delimiters end rows":  {header + "1,\",s,\n2,\",m,\n", "", warned},
		"beside real lines":    {ditto + "3,\"Al\nBo\",s\n", "", warned},
		"in the header":        {"id,\"name,size\n1,Al\",s\n2,Bo,m\n", "", "id…[folded_rows]…line 1"},
		"short rows":           {"id,name,size,note\n1,\",s\n2,\",m\n", "short_rows: pad", warned},
		"a comment":            {header + "1,\",s\n# checked\n2,\",m\n", "comment: '#'", warned},
		"one row ends in more": {header + "1,\",s,\n2,\",m\n", "", warned},
		"a value cut short":    {header + "1,\"Li, Al,s\n2,Bo,m\n3,Cy\",l\n", "", warned},
		"an odd line":          {header + "1,\",s\n2,Li, Bo,m\n3,\",l\n", "", warned},
		"into the footer":      {header + "1,\",s\n2,Bo,m\nAll sizes in \"\n", "skip_footer: 1", warned},
		"next to the footer":   {header + "1,\",s\nAll sizes in \"\n", "skip_footer: 1", "id…[folded_rows]…line 2"},
		"on one line":          {header + "1,\",\"\n", "", `a line 2 has 2 cells…if its quotes are stray`},
		"in a later block": {
			header + strings.Repeat("1,Al,s\n", 200_000) + "2,\",s\n3,\",m\n", "", "id…[folded_rows]…line 200002",
		},

		"without quoting":   {ditto, `quote: ""`, columns + "1|\"|s\n2|\"|m$"},
		"confirmed quoting": {ditto, `quote: '"'`, columns + "1|,s\n2,|m$"},
		"two lines of text": {header + "1,\"Al\nBo\",s\n", "", columns + "1|Al\nBo|s$"},
		"lines of a list":   {header + "1,\"a,b\nc,d,e,f\ng\",s\n", "", columns + "1|a,b\nc,d,e,f\ng|s$"},
		"an address":        {"id,to\n1,\"5 Elm St\nAda, OK\"\n", "", "id int64, to string\n1|5 Elm St\nAda, OK$"},
		"among free text": {
			ditto + strings.Repeat("3,\"Al\nBo\",s\n", 2), "", columns + "1|,s\n2,|m\n3|Al\nBo|s\n3|Al\nBo|s$",
		},
		"a footer of text": {header + "1,Al,s\n\"No liability\nis accepted\"\n", "skip_footer: 1", columns + "1|Al|s$"},
		"all cells quoted": {"id,to\n\"1\",\"Paid\n$1,200\"\n", "", "id int64, to string\n1|Paid\n$1,200$"},
		"indented JSON": {
			"id,to\n1,\"{\n \"\"a\"\":1,\n \"\"b\"\":2,\n \"\"c\"\":3}\"\n", "", "id int64, to string\n1|{…\"c\":3}$",
		},
		"a single column": {"note\n\"one\ntwo\"\n", "", "note string\none\ntwo$"},
	})
}
