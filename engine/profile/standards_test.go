package profile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// standard is a column beside the key "id", under some profiles. Each is YAML, or the name of a built-in one.
type standard struct {
	name, column       string
	profiles, required []string
	overrides, add     string
	// want is the outcome after the key. If in is set, it is what that value of the column becomes.
	in, want string
}

func profilesOf(t testing.TB, texts []string) (all []*Profile) {
	library, err := NewLibrary()
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range texts {
		p, err := library.Get(text)
		if strings.Contains(text, ":") {
			p, err = Parse(fmt.Sprintf("p%d.yaml", i), []byte("{"+text+"}"))
		}
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
	return all
}

func (s standard) resolve(t *testing.T) *Result {
	request := Request{
		Table: tableOf(strings.Split("id int64 & "+s.column, " & ")...), Overrides: overridesOf(t, s.overrides),
		Profiles: profilesOf(t, s.profiles), Required: profilesOf(t, s.required),
	}
	if err := yamlfile.Decode("typejig.yaml", []byte("["+s.add+"]"), &request.Entry.Add, nil); err != nil {
		t.Fatal(err)
	}
	return Resolve(request)
}

func checkStandards(t *testing.T, cases []standard) {
	for _, s := range cases {
		t.Run(s.name, func(t *testing.T) {
			result := s.resolve(t)
			got := strings.TrimPrefix(strings.TrimPrefix(outcome(result), "id int64"), "; ")
			if s.in != "" {
				got = valueOf(t, result.Layout.Columns[1], s.in)
			}
			if got != s.want {
				t.Errorf("got %s, want %s\n%v", got, s.want, result.Findings)
			}
		})
	}
}

func valueOf(t *testing.T, m schema.Mapping, in string) string {
	converter, err := convert.NewKeyed(m, testKey)
	if err != nil {
		t.Fatal(err)
	}
	out, _, err := converter.Convert(vectorOf(m.Source.Type, &in))
	if err != nil {
		return err.Error()
	}
	return string(convert.NewSpeller(m.Type)(nil, out, 0))
}

func ruleFor(name, target string) []string {
	return []string{fmt.Sprintf("rules: [{match: {name: %q}, target: {%s}}]", name, target)}
}

func TestRedaction(t *testing.T) {
	hashed, covered := ruleFor("c", "redact: hash"), ruleFor("c", "redact: cover, keep_last: 2")
	checkStandards(t, []standard{
		{name: "a hash", column: "c date", profiles: hashed, want: "c string(64)"},
		{name: "a cover keeps its length", column: "c string(9)", profiles: covered, want: "c string(9)"},
		{name: "a list, whole", column: "c list<int32>", profiles: hashed, want: "c string(64)"},
		{name: "a field", column: "s struct<c: int8>", profiles: hashed, want: "s struct<c: string(64)>"},
		{
			name: "after parsing", column: "c string", profiles: covered, overrides: "c: {type: date, mask: d.M.yyyy}",
			in: "1.2.2024", want: "********01",
		},
		{
			name: "an earlier keep_last is forgotten", column: "c string", profiles: covered,
			required: ruleFor("c", "redact: cover"), in: "abcd", want: "****",
		},
		{
			name: "undone", column: "c bool", profiles: hashed, overrides: "c: {redact: none}",
			want: "c bool; warning redact_lost",
		},
		{
			name: "required and undone", column: "c bool", required: hashed, overrides: "c: {redact: false}",
			want: "c bool; error required_redact",
		},
		{
			name: "required and uncovered", column: "c string", required: covered, overrides: "c: {keep_last: 99}",
			want: "c string; error required_redact",
		},
		{
			name: "covered further", column: "c string", required: covered, overrides: "c: {keep_last: 1}",
			want: "c string",
		},
		{
			name: "undone with a reason", column: "c bool", required: hashed,
			overrides: "c: {redact: none, reason: consent}", want: "c bool",
		},
		{
			name: "left inside JSON", column: "s struct<c: int8>", required: hashed, overrides: "s: {type: json}",
			want: "s json; error required_redact",
		},
		{
			name: "a covered key is none", column: "c bool", profiles: ruleFor("id", "redact: cover"),
			want: "id string; c bool; warning key_dropped",
		},
		{
			name: "renamed away from an effective rule", column: "c bool", overrides: "c: {rename: d}",
			required: []string{"match_on: effective, " + hashed[0]}, want: "d string(64)",
		},
		{
			name: "keep_last alone", column: "c string", profiles: ruleFor("c", "keep_last: 2"),
			want: "c string; warning unused_setting",
		},
		{name: "misspelt", column: "c bool", profiles: ruleFor("c", "redact: hush"), want: "c bool; error bad_setting"},
	})
}

func TestBoolsAsText(t *testing.T) {
	const words = "type: string(1), true_values: [Y, J], false_values: [N]"
	toBool := ruleFor("c", "type: bool, true_values: [ja], accept: [bool_conversion]")
	checkStandards(t, []standard{
		{name: "no finding", column: "c bool", profiles: ruleFor("c", words), want: "c string(1)"},
		{name: "the first is written", column: "c bool", profiles: ruleFor("c", words), in: "true", want: "Y"},
		{
			name: "text that was made a bool", column: "c string", profiles: toBool, overrides: "c: {" + words + "}",
			in: "ja", want: "Y",
		},
		{
			name: "words for reading are not written", column: "c bool", profiles: toBool,
			overrides: "c: {type: string}",
			in:        "true", want: "true",
		},
		{
			name: "a word that is too long", column: "c bool",
			profiles: ruleFor("c", "type: string(1), true_values: [Y]"),
			want:     "c string(1); error bad_setting",
		},
		{
			name: "no words", column: "c bool", profiles: ruleFor("c", "type: string(1), accept: [bool_conversion]"),
			want: "c string(1); warning narrowing",
		},
		{
			name: "no bool", column: "c int8", profiles: ruleFor("c", "type: string, true_values: [Y]"),
			want: "c string; warning unused_setting",
		},
	})
}

func TestMatchingTheEffectiveColumn(t *testing.T) {
	sized := ruleFor("c", `type: "decimal(38,15)", accept: [narrowing]`)[0]
	german := ruleFor("c", `type: "decimal(50,2)", locale: de`)[0]
	checkStandards(t, []standard{
		{
			name: "what fits stays", column: "c decimal(40,15)", profiles: []string{sized, "fit-snowflake"},
			want: "c decimal(38,15)",
		},
		{name: "an element", column: "c list<uuid>", profiles: []string{"fit-spark"}, want: "c list<string(36)>"},
		{
			name: "a declared element", column: "c json", want: "c list<string(36)>",
			profiles: append(ruleFor("c", "type: list<uuid>"), "fit-spark"),
		},
		{
			name: "the text of the parsed value", column: "c string", profiles: []string{german, "fit-duckdb"},
			in: "1.234,5", want: "1234.50",
		},
		{
			name: "an override wins, with the settings that it reads by", column: "c string",
			profiles: []string{german, "fit-duckdb"}, overrides: `c: {precision: 60}`, in: "1.234,5", want: "1234.50",
		},
		{
			name: "renames build on each other", column: "XMin bool", want: "xmin_ bool",
			profiles: append(ruleFor("XMin", `rename: "{{ .Name | lower }}"`), "fit-postgres"),
		},
		{
			name: "bytes are counted", column: strings.Repeat("é", 40) + " bool", profiles: []string{"fit-postgres"},
			want: strings.Repeat("é", 27) + "_84fe2e03 bool",
		},
		{
			name: "names stay apart", column: "a.b bool & a_b bool", profiles: []string{"fit-bigquery"},
			want: "a_b_2e7336dc bool; a_b bool",
		},
		{
			name: "by tag", column: "c string", want: "c string(64)", profiles: append(ruleFor("c", "tags: [pii]"),
				`match_on: effective, rules: [{match: {when: '"pii" in tags'}, target: {redact: hash}}]`),
		},
		{
			name: "a source column has no tags", column: "c string", want: "c string; error bad_setting",
			profiles: []string{`rules: [{match: {when: '"pii" in tags'}, target: {redact: hash}}]`},
		},
		{
			name: "only a row that is too wide", column: "a string(9000) & b string(9000) & c string(200)",
			profiles: []string{"fit-mysql"}, want: "a string; b string; c string(200)",
		},
	})
}

func TestRequirements(t *testing.T) {
	const money = `require: [{name: money, match: {name: "*price*"}, assert: 'type == "decimal"'`
	required := []string{money + "}]"}
	checkStandards(t, []standard{
		{name: "broken", column: "price float64", profiles: required, want: "price float64; error requirement"},
		{
			name: "a warning", column: "price float64", profiles: []string{money + ", severity: warning}]"},
			want: "price float64; warning requirement",
		},
		{
			name: "met by an override", column: "price int8", profiles: required,
			overrides: `price: {type: "decimal(9,2)"}`, want: "price decimal(9,2)",
		},
		{
			name: "renamed away", column: "price int8", profiles: required, overrides: "price: {rename: p}",
			want: "p int8; error requirement",
		},
		{
			name: "renamed into it", column: "p int8", profiles: required, overrides: "p: {rename: price}",
			want: "price int8; error requirement",
		},
		{
			name: "a field", column: "s struct<price: int8>", profiles: required,
			want: "s struct<price: int8>; error requirement",
		},
		{name: "dropped", column: "price int8", profiles: required, overrides: "price: {drop: true}", want: ""},
		{
			name: "waived", column: "price int8", required: required,
			overrides: "price: {waive: [money], reason: a band}", want: "price int8",
		},
		{
			name: "waived without a reason", column: "price int8", profiles: required,
			overrides: "price: {waive: [money]}",
			want:      "price int8; error bad_setting; error requirement",
		},
		{
			name: "an unknown waiver", column: "c int8", profiles: required, overrides: "c: {waive: [mony], reason: x}",
			want: "c int8; error bad_setting",
		},
		{
			name: "out of scope", column: "price int8", profiles: []string{money + "}], scope: {kinds: csv}"},
			want: "price int8",
		},
	})
}

func TestKeywordsInAnotherCase(t *testing.T) {
	const profile = `match_on: Effective, add: [{name: at, value: Run.Started_At}],
rules: [{match: {name: c}, target: {redact: Cover, case: LOWER}}, {match: {name: at}, target: {rename: t}}],
require: [{name: r, match: {name: n}, assert: "false", severity: Warning}]`
	checkStandards(t, []standard{
		{
			name: "a profile", column: "c string & n int8", profiles: []string{profile},
			want: "c string; n int8; t timestamptz; warning requirement",
		},
		{name: "on_misfit", column: "c int8", overrides: "c: {on_misfit: Quarantine}", want: "c int8"},
	})
}

func TestAddedColumns(t *testing.T) {
	adds := []string{"add: [{name: at, value: run.started_at}, {name: n, constant: 7, type: int8}]"}
	checkStandards(t, []standard{
		{
			name: "a time as a date", column: "c bool", add: "{name: d, value: run.started_at, type: date}",
			want: "c bool; d date; error bad_setting",
		},
		{
			name: "a time cut to a date", column: "c bool",
			add:  "{name: d, value: run.started_at, type: date, on_misfit: nearest, accept: [lossy]}",
			want: "c bool; d date",
		},
		{
			name: "no line in a database", column: "c bool", add: "{name: n, value: source.line, nullable: false}",
			want: "c bool; n int64; error bad_setting",
		},
		{
			name: "a constant is no template", column: "c bool", add: `{name: n, constant: "{{ .Source }}"}`,
			want: "c bool; n string; warning unused_setting",
		},
		{name: "last", column: "c bool", profiles: adds, want: "c bool; at timestamptz; n int8"},
		{
			name: "merged by name", column: "c bool", profiles: adds,
			add:  "{name: at, drop: true}, {name: n, constant: 8}",
			want: "c bool; n int8",
		},
		{
			name: "seen by no source rule", column: "c bool", profiles: append(ruleFor("n", "drop: true"), adds...),
			want: "c bool; at timestamptz; n int8",
		},
		{
			name: "fitted", column: "c bool", profiles: []string{"fit-postgres"}, add: "{name: xmin, value: run.id}",
			want: "c bool; xmin_ string",
		},
		{
			name: "a name of the source", column: "N bool", profiles: adds, overrides: "N: {drop: true}",
			want: "at timestamptz; error duplicate_name",
		},
		{
			name: "a constant that does not fit", column: "c bool", profiles: adds, add: "{name: n, constant: 300}",
			want: "c bool; at timestamptz; n int8; error bad_setting",
		},
		{name: "no value", column: "c bool", add: "{name: n}", want: "c bool; error bad_setting"},
		{
			name: "an unknown value", column: "c bool", add: "{name: n, value: run.time}",
			want: "c bool; error bad_setting",
		},
	})
}

func TestTargetNames(t *testing.T) {
	const bySource = `target_table: "{{ .Source }}_{{ .Table }}", target_schema: "raw_{{ .Schema }}"`
	for name, c := range map[string]struct {
		profiles []string
		entry    Entry
		want     string
	}{
		"the export's":  {want: ".x"},
		"by a template": {profiles: []string{bySource}, want: "raw_s.shop_t"},
		"each by the last that sets it": {
			profiles: []string{bySource, `target_table: "{{ .Name }}_{{ .TargetTable }}"`}, want: "raw_s.x_shop_t",
		},
		"out of scope": {profiles: []string{bySource + ", scope: {kinds: csv}"}, want: ".x"},
		"by the entry": {
			profiles: []string{bySource}, entry: Entry{TargetTable: new("own"), TargetSchema: new("")}, want: ".own",
		},
		"an unknown field": {profiles: []string{`target_table: "{{ .Tabel }}"`}, want: ".x bad_template"},
		"an empty name":    {profiles: []string{`target_table: " "`}, want: ".x bad_template"},
	} {
		t.Run(name, func(t *testing.T) {
			table := tableOf("id int64")
			table.Schema = "s"
			profiles := profilesOf(t, c.profiles)
			result := Resolve(Request{Table: table, Name: "x", Source: "shop", Profiles: profiles, Entry: c.entry})
			got := result.TargetName.Schema + "." + result.TargetName.Table
			for _, f := range result.Findings {
				got += " " + f.Code
			}
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAnEntrysPrimaryKey(t *testing.T) {
	for written, want := range map[string]string{
		"": "[] true", "OrderNo id": "[order_no id] false", "orderno": "[order_no] false",
		"order_no": "[order_no] false", "id id": "[id] true bad_setting", "x": "[] true unknown_column",
	} {
		result := Resolve(Request{
			Table: tableOf("id int64", "OrderNo int8"), Profiles: profilesOf(t, []string{"snake-case"}),
			Entry: Entry{PrimaryKey: strings.Fields(written)},
		})
		got := fmt.Sprint(result.Layout.PrimaryKey, result.Layout.Columns[1].Nullable)
		for _, f := range result.Findings {
			got += " " + f.Code
		}
		if got != want {
			t.Errorf("[%s]: got %s, want %s", written, got, want)
		}
	}
}

func TestAQueryRepeatsHowItsFeedRewritesAColumn(t *testing.T) {
	for _, s := range []standard{
		{column: "c string", overrides: "c: {type: date, mask: d.M.yyyy, redact: hash, tags: [pii]}"},
		{column: "c string(9)", overrides: "c: {case: upper, redact: cover, keep_last: 2}"},
		{column: "c bool", overrides: "c: {type: string(1), true_values: [Y], false_values: [N]}"},
		{column: "c list<int8>", overrides: "c: {redact: hash}"},
		{column: "c struct<a: bool, b: uuid>", overrides: "c.a: {type: string, true_values: [Y]}, c.b: {redact: hash}"},
		{column: "c string", profiles: append(ruleFor("c", `type: "decimal(50,2)", locale: de`), "fit-duckdb")},
	} {
		feed := s.resolve(t).Layout
		query := Resolve(Request{Table: feed.Source, Feed: &Feed{Name: "f", Layout: feed}, Entry: Entry{IsQuery: true}})
		if got, want := spellMapping(query.Layout.Columns[1]), spellMapping(feed.Columns[1]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAQueryDoesNotEscapeItsFeedsRedaction(t *testing.T) {
	feed := Resolve(Request{
		Table: tableOf("id int64", "email string", "pw string"), KeyFingerprint: "a",
		Overrides: overridesOf(t, "email: {redact: hash}, pw: {drop: true}"),
	})
	for key, want := range map[string]string{
		"a": "ID int64; email string(64); warning query_aliases",
		"b": "ID int64; email string(64); error redact_key; warning query_aliases",
	} {
		query := Resolve(Request{
			Table: tableOf("ID int64", "EMAIL string", "PW string"), KeyFingerprint: key,
			Feed: &Feed{Name: "f", Layout: feed.Layout}, Entry: Entry{IsQuery: true},
		})
		if got := outcome(query); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func spellMapping(m schema.Mapping) string {
	text := fmt.Sprint(m.Name, m.Type, m.Tags, m.Conversion.Settings(func(string) bool { return true }))
	for _, member := range m.Members {
		text += spellMapping(member)
	}
	return text
}

func TestAQueryUnderARequiredProfile(t *testing.T) {
	hides := ruleFor("c", "redact: hash")[0]
	for profile, want := range map[string]string{
		hides: "; warning query_aliases", hides + ", scope: {table: users}": "; warning query_aliases",
		hides + ", scope: {kinds: file}": "", ruleFor("c", "trim: true")[0]: "",
	} {
		required := profilesOf(t, []string{profile})
		request := Request{Table: tableOf("id int64"), Required: required, Entry: Entry{IsQuery: true}}
		if got := outcome(Resolve(request)); got != "id int64"+want {
			t.Errorf("%s: got %s", profile, got)
		}
	}
}

func TestCoverage(t *testing.T) {
	const rules = `rules: [{name: mail, match: {name: ["*mail", "*emial*"]}, target: {drop: true}},
		{name: all-text, match: {type: string}}, {match: {name: none}}]`
	coverage := NewCoverage(func(profile string) bool { return profile == "snake-case" })
	covered := standard{column: "email string & note string", profiles: []string{rules, "snake-case"}}
	coverage.Add("t", covered.resolve(t))
	got := fmt.Sprint(coverage.Uncovered, len(coverage.Dead()))
	for _, r := range coverage.Rules {
		got += fmt.Sprintf("; %s %d=%d+%d %v", r.Rule, r.Matched, r.Won, r.Lost, r.UnmatchedPatterns)
	}
	if want := "[{t id}] 1; mail 1=1+0 [*emial*]; all-text 2=1+1 []; #3 0=0+0 []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
