package json

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/typejig/typejig/internal/testenv"
)

var faults = map[Fault]string{Malformed: "malformed", NotUTF8: "bytes", NotObject: "no object", RepeatsKey: "repeats"}

// rowsOf gives each row as its line, a colon and the text of its key a, then the bad rows, then any error's line.
func rowsOf(text, records string, blockBytes int) []string {
	reader, columns := NewReader(strings.NewReader(text), records), NewColumns([][]string{{"a"}}, nil)
	reader.BlockBytes = blockBytes
	var rows, bad []string
	var block Block
	err := reader.Read(&block)
	for ; err == nil; err = reader.Read(&block) {
		for _, row := range block.Sift() {
			bad = append(bad, fmt.Sprintf("%d %s: %s", row.Line, faults[row.Fault], row.Text))
		}
		err := columns.Split(&block, func(cells [][]byte, line int64) error {
			rows = append(rows, fmt.Sprintf("%d:%s", line, cells[0]))
			return nil
		})
		if err != nil {
			panic(err) // Sift has left a bad row
		}
	}
	if fault, ok := errors.AsType[LineError](err); ok {
		return []string{fmt.Sprintf("error at %d", fault.Line)}
	} else if !errors.Is(err, io.EOF) {
		panic(err)
	}
	return append(rows, bad...)
}

func TestRows(t *testing.T) {
	for name, c := range map[string]struct{ text, records, want string }{
		"lines":                  {"{\"a\":1}\r\n\n{\"b\":2}\n{\"a\":null}", "", "1:1|3:|4:"},
		"objects on one line":    {`{"a":1}{"a":2} {"a":3}`, "", "1:1|1:2|1:3"},
		"indented objects":       {"{\n  \"a\": {\n  }\n}\n{\n  \"a\": 2\n}\n", "", "1:{\n  }|5:2"},
		"an array":               {"\n[{\"a\":1},\n {\"a\":[2]}]", "", "2:1|3:[2]"},
		"an array on each line":  {"[{\"a\":1}]\n[]\n[{\"a\":2}]", "", "1:1|3:2"},
		"an escaped key":         {`{"\u0061":1.10}`, "", "1:1.10"},
		"NaN in a string":        {`{"a":"\" NaN"}`, "", `1:"\" NaN"`},
		"a cut line":             {"{\"a\":1}\n{\"a\":\n{\"a\":3}\n", "", `1:1|3:3|2 malformed: {"a":`},
		"a broken line as typed": {"{\"a\":NaN,}\n{\"a\":2}", "", `2:2|1 malformed: {"a":NaN,}`},
		"text after an object":   {"{\"a\":1} x\n{\"a\":2}", "", `2:2|1 malformed: {"a":1} x`},
		"no object":              {"{\"a\":1}\n7\n", "", "1:1|2 no object: 7"},
		"a repeated key":         {`{"a":1,"a":2}`, "", `1 repeats: {"a":1,"a":2}`},
		"other bytes":            {"[{\"a\":\"\xe9\"},{\"a\":2}]", "", "1:2|1 bytes: {\"a\":\"\xe9\"}"},
		"a cut array":            {"[{\"a\":1},\n{\"a\":2}", "", "error at 2"},
		"records":                {"{\"n\":[{}],\"d\":{\"x\":[\n{\"a\":1}],\"y\":2}}", "d.x", "2:1"},
		"records of pages":       {"{\"d\":[{\"a\":1}]}\n{\"d\":null}\n{\"d\":[{\"a\":2}]}", "d", "1:1|3:2"},
		"an array of pages":      {`[{"d":[{"a":1}]},{"d":[{"a":2}]}]`, "d", "1:1|1:2"},
		"a key with a dot":       {`{"odata.value":[{"a":1}]}`, "odata.value", "1:1"},
		"a page with no rows":    {"{\"d\":[{\"a\":1}]}\n{\"error\":429}", "d", "error at 2"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, blockBytes := range []int{1, 5, 0} {
				if got := strings.Join(rowsOf(c.text, c.records, blockBytes), "|"); got != c.want {
					t.Errorf("in blocks of %d bytes: got %q, want %q", blockBytes, got, c.want)
				}
			}
		})
	}
}

func TestFindRecords(t *testing.T) {
	for document, want := range map[string]string{
		`{"links":[{"r":1}],"data":{"items":[{"a":1},{"a":2}]}}`: "data.items",
		`{"tags":["a","b"]}`:     "",
		`{"data":[{"a":1},{"a":`: "data",
	} {
		if got := FindRecords([]byte(document)); got != want {
			t.Errorf("%s: got %q, want %q", document, got, want)
		}
	}
}

func TestWhatEncodingJSONWroteComesBack(t *testing.T) {
	piece := rapid.SampledFrom([]string{"}", "{", "\n", `"`, `\`, "NaN", "-Infinity", "é", "]"})
	value := rapid.Map(rapid.SliceOfN(piece, 0, 4), func(p []string) string { return strings.Join(p, "") })
	testenv.Property(t, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 1, 8).Draw(t, "values")
		indents := rapid.Bool().Draw(t, "indents")
		var objects []string
		for _, v := range values {
			object := map[string]any{"0": []any{map[string]string{"a": v}, map[string]string{}}, "a": v}
			text, _ := stdjson.Marshal(object)
			if indents {
				text, _ = stdjson.MarshalIndent(object, "", rapid.SampledFrom([]string{"", "\t"}).Draw(t, "indent"))
			}
			objects = append(objects, string(text))
		}
		text, records := strings.Join(objects, rapid.SampledFrom([]string{"\n", "\r\n", ""}).Draw(t, "between")), ""
		if rapid.Bool().Draw(t, "in a document") {
			text, records = `{"d":[`+strings.Join(objects, ",")+`]}`, "d"
		}
		var got []string
		for _, row := range rowsOf(text, records, rapid.IntRange(1, 200).Draw(t, "block")) {
			_, quoted, _ := strings.Cut(row, ":")
			got = append(got, "")
			if err := stdjson.Unmarshal([]byte(quoted), &got[len(got)-1]); err != nil {
				t.Fatal(row, err)
			}
		}
		if diff := cmp.Diff(values, got); diff != "" {
			t.Fatalf("%s\n%s", text, diff)
		}
	})
}

// FuzzReader checks that Sift leaves only sound rows, and that sound text has the same rows in blocks of any size.
func FuzzReader(f *testing.F) {
	f.Add("{\"a\":NaN}\n{\"a\":\n{\n \"a\": [1]\n}{}", false, uint8(3))
	f.Add(`[{"d":[{"a":1},2],"e":{}},{"d":null}]`, true, uint8(1))
	f.Fuzz(func(t *testing.T, text string, hasRecords bool, blockBytes uint8) {
		records := map[bool]string{true: "d"}[hasRecords]
		whole, cut := rowsOf(text, records, len(text)+1), rowsOf(text, records, int(blockBytes)+1)
		isBad := func(row string) bool { return strings.TrimLeft(row, "0123456789")[0] != ':' }
		isSound := !slices.ContainsFunc(whole, isBad)
		if isSound != !slices.ContainsFunc(cut, isBad) || (isSound && !slices.Equal(whole, cut)) {
			t.Fatalf("whole: %q\ncut:   %q", whole, cut)
		}
	})
}
