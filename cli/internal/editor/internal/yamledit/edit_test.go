package yamledit

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func editsOf(t *testing.T, text string, alone bool) (edits []Edit) {
	t.Helper()
	if err := json.Unmarshal([]byte("["+text+"]"), &edits); err != nil {
		t.Fatal(err)
	}
	for i := range edits {
		edits[i].Alone = alone
	}
	return edits
}

type editCase struct{ name, file, edits, want string }

// check also tries each case with CRLF, with a byte order mark, in UTF-16, and without a last line break.
func check(t *testing.T, alone bool, cases []editCase) {
	forms := map[string]func(string) string{
		"LF":   func(text string) string { return text },
		"CRLF": func(text string) string { return strings.ReplaceAll("#\n"+text, "\n", "\r\n") },
		"BOM":  func(text string) string { return "\ufeff" + text },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("#\n" + text)
			return encoded
		},
		"no break": func(text string) string { return strings.TrimSuffix("#\n"+text, "\n") },
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for name, form := range forms {
				got, err := Apply([]byte(form(c.file)), editsOf(t, c.edits, alone))
				if diff := cmp.Diff(form(c.want), string(got)); diff != "" || err != nil {
					t.Errorf("%s: %v %s", name, err, diff)
				}
			}
		})
	}
}

func TestAValueChangesAndNothingElse(t *testing.T) {
	check(t, false, []editCase{
		{"in a block", "---\né:   1    # why\n\nb: 'x'\n", `{"path": ["é"], "value": 20}`,
			"---\né:   20    # why\n\nb: 'x'\n"},
		{"in brackets", "a: { é: 1, c: [x,  y] }\n", `{"path": ["a", "c", 1], "value": "z"}`,
			"a: { é: 1, c: [x,  z] }\n"},
		{"its quotes stay", "a: 'x'\nb: \"x\"\n", `{"path": ["a"], "value": "it's"}, {"path": ["b"], "value": "y"}`,
			"a: 'it''s'\nb: \"y\"\n"},
		{"quotes where needed", "a: x\nb: {c: x}\nd: x\n",
			`{"path": ["a"], "value": "decimal(9,2)"}, {"path": ["b", "c"], "value": "decimal(9,2)"},
			 {"path": ["d"], "value": ["*_at", "no", "007", "a == \"b\" #", "two\nlines"]}`,
			"a: decimal(9,2)\nb: {c: \"decimal(9,2)\"}\n" +
				`d: ["*_at", "no", "007", 'a == "b" #', "two\nlines"]` + "\n"},
		{"the same text", "a: \"1\"\nb: >-\n  x\n  y\n", `{"path": ["a"], "value": 1}, {"path": ["b"], "value": "x y"}`,
			"a: \"1\"\nb: >-\n  x\n  y\n"},
		{"nothing so far", "a: # why\nb: 1\n", `{"path": ["a"], "value": "x"}`, "a: x # why\nb: 1\n"},
		{"folded text", "a: >- # why\n    x\n    y\n\nb: 1\n",
			`{"path": ["a"], "value": "` + strings.Repeat("four ", 15) + `z"}`,
			"a: >- # why\n    " + strings.Repeat("four ", 13) + "four\n    four z\n\nb: 1\n"},
		{"literal text", "a: |\n  x\n  # y\nb: 1\n", `{"path": ["a"], "value": "p\nq\n"}`, "a: |\n  p\n  q\nb: 1\n"},
		{"cleared and typed anew", "a:\n  b: 1 # why\n  c: 2\n",
			`{"path": ["a", "b"]}, {"path": ["a", "c"], "value": 3}, {"path": ["a", "b"], "value": 4}`,
			"a:\n  b: 4 # why\n  c: 3\n"},
		{"its only sibling cleared first", "a:\n  b: 1\nc: 2\n",
			`{"path": ["a", "b"]}, {"path": ["a", "d"], "value": 3}`, "a:\n  d: 3\nc: 2\n"},
	})
}

func TestListsKeepTheCommentsOfTheirItems(t *testing.T) {
	const block = "a:\n  - x # 1\n  # about y\n  - y # 2\n  - z # 3\n"
	const flow = "a: [\n  x, # 1\n  y  # 2\n]\n"
	check(t, false, []editCase{
		{"one goes", block, `{"path": ["a"], "value": ["y", "z"]}`, "a:\n  # about y\n  - y # 2\n  - z # 3\n"},
		{"one stays", block, `{"path": ["a"], "value": "y"}`, "a:\n  # about y\n  - y # 2\n"},
		{"one comes", block, `{"path": ["a"], "value": ["x", "y", "w", "z"]}`,
			"a:\n  - x # 1\n  # about y\n  - y # 2\n  - w\n  - z # 3\n"},
		{"one moves", block, `{"path": ["a"], "value": ["y", "x", "z"]}`,
			"a:\n  # about y\n  - y # 2\n  - x # 1\n  - z # 3\n"},
		{"all go", block, `{"path": ["a"], "value": []}`, "a: []\n  # about y\n"},
		{"all go below folded text", "b: >-\n  text\na:\n  # about x\n  - x\n", `{"path": ["a", 0]}`,
			"b: >-\n  text\na: []\n  # about x\n"},
		{"one comes in brackets", flow, `{"path": ["a", 2], "value": "z"}`, "a: [\n  x, # 1\n  y,  # 2\n  z\n]\n"},
		{"one goes in brackets", flow, `{"path": ["a", 0]}`, "a: [\n  y  # 2\n]\n"},
		{"one moves in brackets", flow, `{"path": ["a", 0], "move_to": 1}`, "a: [\n  y,  # 2\n  x # 1\n]\n"},
		{"on one line", "a: [x, y, z] # why\n", `{"path": ["a"], "value": ["w", "y"]}`, "a: [w, y] # why\n"},
	})
}

func TestRulesAreWrittenAsAPersonWould(t *testing.T) {
	const build = `{"path": ["rules", 0], "value": {"name": "new"}},
		{"path": ["rules", 0, "target", "length"], "value": 9},
		{"path": ["rules", 0, "match", "name"], "value": "*_at"}`
	const built = "rules:\n  - name: new\n    match: {name: \"*_at\"}\n    target: {length: 9}\n"
	const apart = "rules:\n- name: a\n\n# about b\n- name: b\n\ntests: []\n"
	const trailing = "rules:\n- name: a\n- name: b\n  # drop: true\n# end\n"
	check(t, false, []editCase{
		{"in a new file", "", build, built},
		{"in an empty list", "rules: []\n", build, built},
		{"before the tests", "include: a\ntests: []\n", build, "include: a\n" + built + "tests: []\n"},
		{"set apart as the others", apart, `{"path": ["rules", 2], "value": {"name": "c"}}`,
			"rules:\n- name: a\n\n# about b\n- name: b\n\n- name: c\n\ntests: []\n"},
		{"on one line as the others", "add:\n  - {name: a}\n", `{"path": ["add", 1], "value": {"name": "b"}}`,
			"add:\n  - {name: a}\n  - {name: b}\n"},
		{"after a single one", "rules:\n  name: a\n  match: {}\n", `{"path": ["rules", 1], "value": {"name": "b"}}`,
			"rules:\n  - name: a\n    match: {}\n  - name: b\n"},
		{"moved", apart, `{"path": ["rules", 1], "move_to": 0}`,
			"rules:\n# about b\n- name: b\n\n- name: a\n\ntests: []\n"},
		{"moved with its last comment", trailing, `{"path": ["rules", 1], "move_to": 0}`,
			"rules:\n- name: b\n  # drop: true\n- name: a\n# end\n"},
		{"after the last one's comment", trailing, `{"path": ["rules", 2], "value": {"name": "c"}}`,
			"rules:\n- name: a\n- name: b\n  # drop: true\n- name: c\n# end\n"},
		{"named", "rules:\n  - match: {}\n", `{"path": ["rules", 0, "name"], "value": "a"}`,
			"rules:\n  - name: a\n    match: {}\n"},
		{"unnamed", "rules:\n  - name: a\n    match: {}\n", `{"path": ["rules", 0, "name"]}`,
			"rules:\n  - match: {}\n"},
		{"the only one removed", "# top\nrules: # first wins\n  # ours\n  - name: a\n  # end\n",
			`{"path": ["rules", 0]}`, "# top\nrules: [] # first wins\n  # ours\n  # end\n"},
		{"an override", "exports:\n    - source: a\n",
			`{"path": ["exports", 0, "columns", "*: #", "trim"], "value": true}`,
			"exports:\n    - source: a\n      columns:\n          \"*: #\": {trim: true}\n"},
		{"the last override cleared", "exports:\n  - source: a\n    columns:\n      b: {trim: true}\n",
			`{"path": ["exports", 0, "columns", "b", "trim"]}`, "exports:\n  - source: a\n"},
	})
}

func TestAliasesAndMerges(t *testing.T) {
	const base = "a: &m {x: 1, y: 2}\n"
	check(t, false, []editCase{
		{"aliases follow their anchor", base + "b: *m\n", `{"path": ["a", "x"], "value": 3}`,
			"a: &m {x: 3, y: 2}\nb: *m\n"},
		{"an alias becomes a merge", base + "b: *m # why\n", `{"path": ["b", "x"], "value": 3}`,
			base + "b: {<<: *m, x: 3} # why\n"},
		{"a merged value is cleared", base + "b:\n  <<: *m\n  z: 3\n", `{"path": ["b", "x"]}`,
			base + "b:\n  y: 2\n  z: 3\n"},
		{"so is one that hid another", base + "b: {<<: *m, x: 3}\n", `{"path": ["b", "x"]}`, base + "b: {y: 2}\n"},
		{"below a merged value", "a: &m {c: {x: 1}}\nb: {<<: *m}\n", `{"path": ["b", "c", "y"], "value": 2}`,
			"a: &m {c: {x: 1}}\nb: {<<: *m, c: {x: 1, y: 2}}\n"},
		{"all of a merged mapping", "a: &m {c: {x: 1}}\nb: {<<: *m}\n", `{"path": ["b", "c", "x"]}`,
			"a: &m {c: {x: 1}}\nb: {<<: *m, c: {}}\n"},
		{"a merged mapping is removed", "a: &m {c: {x: 1}, d: 2}\nb: *m\n", `{"path": ["b", "c"]}`,
			"a: &m {c: {x: 1}, d: 2}\nb: {d: 2}\n"},
		{"an alias of a list", "a: &l [x]\nb: *l\n", `{"path": ["b", 1], "value": "z"}`, "a: &l [x]\nb: [x, z]\n"},
	})
}

func TestAnEditAloneLeavesTheAliasesTheirValue(t *testing.T) {
	check(t, true, []editCase{
		{"in brackets", "a: &m {x: 1}\nb: *m\n", `{"path": ["a", "y"], "value": 2}`,
			"a: {<<: &m {x: 1}, y: 2}\nb: *m\n"},
		{"in a block", "a: &m # why\n  x: 1\nb: *m\n", `{"path": ["a", "x"], "value": 2}`,
			"a:\n  <<: &m # why\n    x: 1\n  x: 2\nb: *m\n"},
		{"in a list", "a:\n  - &m\n    x: 1\n  - <<: *m\n", `{"path": ["a", 0, "y"], "value": 2}`,
			"a:\n  - <<: &m\n      x: 1\n    y: 2\n  - <<: *m\n"},
		{"where they have their own", "a: &m {x: 1}\nb: {<<: *m, x: 2}\n", `{"path": ["a", "x"], "value": 3}`,
			"a: &m {x: 3}\nb: {<<: *m, x: 2}\n"},
	})
}

func TestRefusals(t *testing.T) {
	const file = "rules:\n  - target: &m {x: 1}\n  - target: *m\nlist: &l [a]\nagain: *l\n"
	const anchor = "line 3 refers to the anchor &m of line 2"
	for _, c := range []struct{ name, edit, want string }{
		{"above its anchor", `{"path": ["rules", 1], "move_to": 0}`, anchor},
		{"without its anchor", `{"path": ["rules", 0]}`, anchor},
		{"a shared list alone", `{"path": ["list"], "value": ["b"]}`, "line 5 refers to the anchor &l of line 4"},
		{"past the end", `{"path": ["rules", 3], "value": "x"}`, "does not have"},
		{"before the start", `{"path": ["rules", -1, "x"], "value": "x"}`, "does not have"},
		{"moved out", `{"path": ["rules", 0], "move_to": 2}`, "does not have"},
		{"a key moved", `{"path": ["rules"], "move_to": 0}`, "does not have"},
		{"no path", `{"value": "x"}`, "does not have"},
		{"null in a list", `{"path": ["x"], "value": [null]}`, "null"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := Apply([]byte(file), editsOf(t, `{"path": ["first"], "value": 1}, `+c.edit, true))
			refusal, isRefusal := errors.AsType[Refusal](err)
			if !isRefusal || refusal.Index != 1 || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %#v (%[1]v), want a refusal of the second edit with %q", err, c.want)
			}
		})
	}
}
