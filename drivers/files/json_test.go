package files

import (
	"fmt"
	"strings"
	"testing"
)

func TestJSON(t *testing.T) {
	const envelope = `{"count":2,"data":[{"id":1,"name":"Ann"},{"id":2,"name":"Bo"}]}`
	const broken = "{\"id\":1,\"name\":\"Ann\"}\n{\"id\":\"x\",\"other\":\n{\"id\":2,\"name\":\"Bo\"}\n"
	large := `{"data":[` + strings.Repeat(`{"s":"`+strings.Repeat("x", 1<<20)+`"},`, 33) + `{"s":"last"}]}`
	checkExamples(t, map[string]example{
		"an envelope":        {envelope, "", "count int64…[one_document]…{records: data}"},
		"its records":        {envelope, "records: data", twoRows + "$"},
		"as JSONPath":        {envelope, "records: '$.data[*]'", twoRows + "$"},
		"no such records":    {envelope, "records: items", "a line 1: the document has no array at items"},
		"a large envelope":   {large, "", "a line 1: the row is longer than the limit…{records: data}"},
		"its many records":   {large, "records: data", "s string\n…\nlast$"},
		"a broken line":      {broken, "", "a line 2 is not valid JSON…on_bad_row"},
		"leaves no trace":    {broken, "on_bad_row: quarantine", twoRows + "$"},
		"a log's first line": {"[INFO] start\n" + broken, "on_bad_row: quarantine", twoRows + "$"},
		"a broken escape": {
			`{"a":"\ud83djo@example.com"}`, "", "a line 1 is not valid JSON: it has a broken escape;",
		},
		"a broken array":  {`[{"a":1},{"a":}]`, "on_bad_row: quarantine", "a line 1 is not valid JSON"},
		"NaN":             {"{\"x\":1.5}\n{\"x\":NaN}\n{\"x\":-Infinity}", "", "x float64\n1.5\nNaN\n-Infinity$"},
		"the word NaN":    {`{"x":"NaN"}`, "", "x string\nNaN$"},
		"NaN within json": {`{"x":[NaN,"a"]}`, "", "x list<json>…they become strings"},
		"flattened null_values": {
			"{\"a\":{\"n\":1}}\n{\"a\":{\"n\":\"n/a\"}}", "flatten: true, null_values: [n/a]", "a_n int64\n1\nNULL$",
		},
	})
}

func TestNestedKeysCountAsColumns(t *testing.T) {
	object := func(value string) string {
		var members []string
		for i := range 50 {
			members = append(members, fmt.Sprintf(`"k%d":%s`, i, value))
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	checkExamples(t, map[string]example{
		"refused": {object(object(object("1"))), "", "a is too wide: the rows have 125000 columns"},
		"as text": {object(object(object("1"))), "infer: false", "k0 string, k1 string"},
	})
}
