package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/typejig/typejig/cli"
	"github.com/typejig/typejig/internal/testenv"
)

// exported returns the types, the rows as DuckDB reads them, and the findings; or the error.
func exported(t *testing.T, content, settings string) string {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "feed"), content)
	writeProject(t, folder, "\ufeffexports:\r\n  - {source: feed, "+settings+"}\r\n")
	process := exec.Command("typejig", "export")
	process.Dir = folder
	out, err := process.CombinedOutput()
	if err != nil {
		return string(out)
	}
	findings, _, _ := strings.Cut("\n"+string(out), "\nfeed: ")
	files := parts(folder, "feed")
	types := "SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE " + files + ")"
	return duckDB(t, "", types+"; FROM "+files) + findings
}

func TestFileTraps(t *testing.T) {
	t.Parallel()
	// A $ in want is the end of the result.
	for _, c := range []struct{ content, settings, want string }{
		{"zip,tel\n00420,+4915112345678\n31000,1\n", "", "zip VARCHAR, tel VARCHAR\n00420|+4915112345678\n31000|1$"},
		{
			content: "n\n89014103211118510720\n89014103211118510721\n",
			want:    "n DECIMAL(38,0)\n89014103211118510720\n89014103211118510721$",
		},
		{"n\n12.50\n0.10", "", "n DECIMAL(18,2)\n12.50\n0.10$"},
		{"n\n" + strings.Repeat("3\n", 50_000) + "3.7\n", "", "3.0\n3.7$"},
		{"d\n05/06/2024\n07/08/2024\n", "", "07/08/2024\nwarning [ambiguous_date]"},
		{"d\n05/06/2024\n25/06/2024\n", "", "d DATE\n2024-06-05\n2024-06-25$"},
		{"a;n\nx;1,234\n", "", "read.locale"},
		{"a;n\nx;1.234\n", "read: {locale: de}", "n BIGINT\nx|1234$"},
		{"a;n\nx;1.234\ny;1.234,50\n", "", "x|1234.00\ny|1234.50$"},
		{"n\n1.50\n\" 7 \"\n", "columns: {n: {type: string}}", "1.50\n 7 $"},
		{"n,m\n1.50,true\n", "read: {infer: false}", "n VARCHAR, m VARCHAR\n1.50|true$"},
		{"a,b\n\"\",\nx,y\n", "", "\n|NULL\nx|y$"},
		{
			content: "a,b\n2024-01-01T00:00:00+01:00,2024-01-01 00:00:00\n",
			want:    "a TIMESTAMP WITH TIME ZONE, b TIMESTAMP\n2023-12-31 23:00:00+00|",
		},
		{"n\n1\n2\nn/a\n", "", `most values are numbers, but "n/a" is not`},
		{"n\n1\n2\nn/a\n", "read: {null_values: [n/a]}", "n BIGINT\n1\n2\nNULL$"},
		{"a,a,,b\n1,2,3,4\n", "", "a BIGINT, a_2 BIGINT, column_3 BIGINT, b BIGINT"},
		{"a,b\n", "", "a VARCHAR, b VARCHAR$"},
		{"a,b\n\"x\ny\",1\n1,2,3\n", "", "feed line 4 has 3 cells"},
		{"a,b\n1,2\n1\n3,4\n", "", "feed line 3 has 1 cell,"},
		{"a,b\n1,\"x\n", "", "feed line 2: a quoted value is not closed"},
		{"a,b\n1,5\" pipe\n3,\"x\"\"\n4,5\n", "", "feed line 3: a quoted value is not closed"},
		{"a,b\n1,5\" pipe\n", "", `1|5" pipe$`},
		{
			content:  "a,b\n" + strings.Repeat(`1,"`+strings.Repeat("2,x\n", 1000)+"\"\n", 12_000),
			settings: "columns: {b: {drop: true}}",
			want:     "a BIGINT" + strings.Repeat("\n1", 12_000) + "\nwarning [folded_rows]",
		},
		{"a,b\n1,x\n2,caf\xe9\n", "", "feed line 3 is not valid UTF-8: name the file's encoding with --encoding"},
		{"a,b\n2,caf\xe9\n", "read: {encoding: windows-1252}", "2|café$"},
		{`{"v":4}` + "\n" + `{"v":"four"}` + "\n{}\n", "", "v JSON\n4\n\"four\"\nNULL$"},
		{
			content:  `[{"c":[{"email":"x","n":1}],"g":{"lat":1.5}}]`,
			settings: "columns: {'c[].email': {drop: true}}, read: {flatten: true}",
			want:     "c STRUCT(n BIGINT)[], g_lat DECIMAL(18,1)\n",
		},
		{`{"a":1}` + "\n" + `{"a":`, "", "feed line 2 is not valid JSON"},
		{`[{"a":1},` + "\n" + `{"a":2}`, "", "feed line 2 is not valid JSON"},
		{`[{"a":1},`, "", "feed line 1 is not valid JSON"},
		{`{"a":1}` + "\n[1]\n", "", "feed line 2: a row must be a JSON object"},
		{strings.Repeat(`{"a":`, 65) + "1" + strings.Repeat("}", 65), "columns: {a: {type: json}}", "a JSON"},
		{strings.Repeat(`{"a":`, 9999) + "1" + strings.Repeat("}", 9999), "", "nested deeper than the limit of 64"},
		{strings.Repeat("c,", 20_000) + "c\n", "", "limit of 20000 columns"},
		{"a,b\n1," + strings.Repeat("x", 17<<20) + "\n", "columns: {b: {drop: true}}", "a BIGINT\n1$"},
		{"a,b\n1," + strings.Repeat("x", 70<<20) + "\n", "", "feed line 2: the row is longer than the limit of 32 MiB"},
		{"PAR1 and no more", "", "not a whole Parquet file"},
	} {
		if got := exported(t, c.content, c.settings) + "$"; !strings.Contains(got, c.want) {
			t.Errorf("%.60q with %s: want %.99q in %.400q", c.content, c.settings, c.want, got)
		}
	}
}

func TestVariationsGiveTheCleanFilesResult(t *testing.T) {
	t.Parallel()
	const clean = "id,note,price\n1,\"é \"\"x\"\"\",12.50\n2,b,0.10\n"
	var zipped bytes.Buffer
	zip := gzip.NewWriter(&zipped)
	if _, err := zip.Write([]byte(clean)); err != nil || zip.Close() != nil {
		t.Fatal(err)
	}
	bigEndian, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := exported(t, clean, "")
	for name, content := range map[string]string{
		"semicolons and decimal commas": strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"tabs":                          strings.ReplaceAll(clean, ",", "\t"),
		"a BOM and CRLF":                "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":                   strings.ReplaceAll(clean, "\n", "\n\n"),
		"trailing commas":               strings.ReplaceAll(clean, "\n", ",\n"),
		"a title":                       "Sales in March\n\n" + clean,
		"no last newline":               strings.TrimSpace(clean),
		"UTF-16":                        bigEndian,
		"gzip":                          zipped.String(),
		"zstd":                          string(zstd.EncodeTo(nil, []byte(clean))),
	} {
		if got, _, _ := strings.Cut(exported(t, content, ""), "\nwarning [title_rows]"); got != want {
			t.Errorf("with %s: got %q, want %q", name, got, want)
		}
	}
}

func TestInferenceIgnoresTheOrderOfRows(t *testing.T) {
	cells := rapid.SampledFrom([]string{
		"1", "007", "-2.50", "1e5", "1.234", "1,5", "true", "n/a", "99999999999999999999",
		"2024-01-02", "2024-01-02T03:04:05", "2024-01-02T03:04:05Z", "05/06/2024", "25/06/2024",
	})
	testenv.Property(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(cells, 1, 4).Draw(t, "rows")
		infer := func() string {
			var out strings.Builder
			in := strings.NewReader("c\n" + strings.Join(rows, "\n"))
			cli.Main([]string{"infer", "-", "--input-format", "tsv"}, in, &out, &out)
			return out.String()
		}
		first := infer()
		slices.Reverse(rows)
		if infer() != first {
			t.Fatalf("%s\nbut reversed:\n%s", first, infer())
		}
	})
}

func TestSchemasMatchThoseThatBigQueryDetected(t *testing.T) {
	type field struct {
		Name, Type, Mode string
		Fields           []field
	}
	decode := func(text string) (table field) {
		if err := json.Unmarshal([]byte(text), &table); err != nil {
			t.Fatal(err)
		}
		return table
	}
	inAnyOrder := cmpopts.SortSlices(func(a, b field) bool { return a.Name < b.Name })
	for _, input := range []string{"csv_flat/input.csv", "json_flat/input.jsonl", "json_nested/input.jsonl"} {
		path := testenv.Shared(t, "data/bigquery-autodetect/"+input)
		got := decode(typejig(t, t.TempDir(), "infer", path, "--format", "bigquery"))
		want := decode(read(t, filepath.Dir(path), "expected.json"))
		if diff := cmp.Diff(want, got, inAnyOrder); diff != "" {
			t.Errorf("%s:\n%s", input, diff)
		}
	}
}
