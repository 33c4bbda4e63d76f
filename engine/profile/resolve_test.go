package profile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/testenv"
)

func mustParse(t interface{ Fatal(...any) }, name, text string) *Profile {
	p, err := Parse(name+".yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// tableOf takes columns as "name type". The first is the key.
func tableOf(columns ...string) schema.Table {
	table := schema.Table{Kind: schema.PostgresSource, Name: "t"}
	for _, column := range columns {
		name, spelling, _ := strings.Cut(column, " ")
		typ, _ := schema.ParseType(spelling)
		table.Columns = append(table.Columns, schema.Column{
			Name: name, Type: typ, Nullable: len(table.Columns) > 0, Fidelity: typ.Fidelity(),
		})
	}
	table.PrimaryKey = []string{table.Columns[0].Name}
	return table
}

func TestFindings(t *testing.T) {
	table := tableOf("id int64", "note string", "code string(8)", "price decimal(10,2)", "seen timestamp")
	for rules, want := range map[string]string{
		`{match: {}, target: {length: 1}}`:                                                  "empty_match",
		`{match: {name: "/(/"}, target: {length: 1}}`:                                       "bad_pattern",
		`{match: {name: "^id"}}`:                                                            "bad_pattern",
		`{match: {type: "string(8)"}}`:                                                      "bad_type",
		`{match: {when: 'type == "varchar"'}}`:                                              "bad_expression",
		`{match: {name: note}, target: {length: -1}}`:                                       "bad_type",
		`{match: {name: note}, target: {on_misfit: skip}}`:                                  "bad_setting",
		`{match: {name: note}, accept: [narowing]}`:                                         "bad_setting",
		`{match: {name: note}, target: {rename: " "}}`:                                      "bad_template",
		`{match: {name: note}, target: {type: uuid, scale: 2}}`:                             "unused_setting",
		`{match: {name: id}, target: {nullable: true}}`:                                     "key_nullable",
		`{match: {name: id}, target: {drop: true}}`:                                         "key_dropped",
		`{match: {when: "lngth > 1"}, target: {length: 1}}`:                                 "bad_expression",
		`{match: {name: note}, target: {type: CHAR(1)}}`:                                    "dialect_type",
		`{match: {name: price}, target: {scale: 11}}`:                                       "scale_above_precision",
		`{match: {name: note}, target: {rename: CODE}}`:                                     "duplicate_name",
		`{match: {name: note}, target: {rename: '{{ env "HOME" }}'}}`:                       "bad_template",
		`{match: {name: note}, target: {type: date}}`:                                       "missing_mask",
		`{match: {name: note}, target: {type: date, mask: "%Y"}}`:                           "bad_mask",
		`{match: {name: seen}, target: {type: timestamptz, time_zone: Local}}`:              "bad_zone",
		`{match: {name: note}, target: {type: int32, locale: "not one"}}`:                   "bad_locale",
		`{match: {name: seen}, target: {type: uuid}}`:                                       "no_conversion",
		`{match: {name: id}, target: {on_misfit: set_null}}`:                                "lossy misfit_on_key",
		`{match: {name: note}, target: {type: int32}}`:                                      "missing_number_format",
		`{match: {name: [code, price]}, target: {length: 4, scale: 1}}`:                     "narrowing narrowing",
		`{match: {name: code}, target: {length: 4, accept: [narrowing]}}`:                   "",
		`{match: {name: seen}, target: {type: date}}`:                                       "narrowing",
		`{match: {name: id}, target: {type: string}}`:                                       "key_type_change",
		`{match: {name: code}, target: {type: bool}}`:                                       "bool_conversion",
		`{match: {name: seen}, target: {type: timestamptz}}`:                                "missing_zone",
		`{match: {name: note}, target: {type: date, mask: d MMM yyyy}}`:                     "missing_locale",
		`{match: {name: "*"}, target: {trim: true}}, {match: {name: id}, target: {}}`:       "shadowed_rule",
		`{match: {name: note}, target: {}}, {match: {type: string}, target: {drop: true}}`:  "drop_lost",
		`{match: {length_below: 8}, target: {drop: true}}, {match: {}}, {match: {type: x}}`: "empty_match bad_type",
	} {
		t.Run(rules, func(t *testing.T) {
			result := Resolve(Request{Table: table, Profiles: []*Profile{mustParse(t, "p", "\nrules: ["+rules+"]")}})
			WarnShadowed(result)
			var codes []string
			for _, f := range result.Findings {
				codes = append(codes, f.Code)
				if f.Position.String() != "p.yaml:2" {
					t.Errorf("%s does not point at the rule", f)
				}
			}
			if got := strings.Join(codes, " "); got != want {
				t.Errorf("got %v, want %q", result.Findings, want)
			}
		})
	}
}

func TestBuiltInProfilesPassTheirOwnTests(t *testing.T) {
	library, _ := NewLibrary()
	for _, name := range library.Names() {
		p, err := library.Get(name)
		if err != nil {
			t.Fatal(err)
		}
		results := p.RunTests()
		failed := slices.ContainsFunc(results, func(r TestResult) bool { return len(r.Failures) > 0 })
		if failed || len(results) == 0 || len(p.AllFindings()) > 0 {
			t.Errorf("%s: %v %v", name, results, p.AllFindings())
		}
	}
}

func TestNoProfileIsTheIdentity(t *testing.T) {
	types := rapid.SampledFrom([]string{
		"int8", "string(4)", "decimal(40,3)", "json", "interval", "list<uuid>", "struct<a: list<date>>",
	})
	testenv.Property(t, func(t *rapid.T) {
		var columns []string
		for i, typ := range rapid.SliceOfN(types, 1, 6).Draw(t, "types") {
			columns = append(columns, fmt.Sprintf("c%d %s", i, typ))
		}
		table := tableOf(columns...)
		result := Resolve(Request{Table: table})
		for i, m := range result.Layout.Columns {
			c := table.Columns[i]
			if m.Name != c.Name || !m.Type.Equal(c.Type) || m.Nullable != c.Nullable || m.Fidelity != c.Fidelity {
				t.Fatalf("%v became %v", c, m)
			}
		}
		if len(result.Layout.Columns) != len(columns) || len(result.Findings) > 0 {
			t.Fatal(result)
		}
	})
}

// Each attribute is that of the last profile whose first matching rule sets it, unless the override does.
func TestMergeOrder(t *testing.T) {
	values := map[string][]string{
		"length": {"0", "3", "9"}, "trim": {"true", "false"}, "comment": {"a", "b"}, "rename": {"x", "y"},
	}
	targets := rapid.Custom(func(t *rapid.T) map[string]string {
		target := map[string]string{}
		for _, key := range []string{"length", "trim", "comment", "rename"} {
			if rapid.Bool().Draw(t, "sets") {
				target[key] = rapid.SampledFrom(values[key]).Draw(t, key)
			}
		}
		return target
	})
	testenv.Property(t, func(t *rapid.T) {
		want := map[string]string{"length": "5", "trim": "false", "comment": "", "rename": "c"}
		deciders := map[string]string{}
		rule := func(name, label string, wins bool) string {
			text := ""
			for key, value := range targets.Draw(t, "target") {
				text += key + ": " + value + ", "
				if wins {
					want[key], deciders[key] = value, label
				}
			}
			return fmt.Sprintf("\n- {match: {name: %s}, target: {%s}}", name, text)
		}
		request := Request{Table: tableOf("id int8", "c string(5)")}
		for i := range rapid.IntRange(0, 4).Draw(t, "profiles") {
			name := fmt.Sprint("p", i)
			rules := rule("other", "", false) + rule("c", name+"/#2", true) + rule("c", "", false)
			request.Profiles = append(request.Profiles, mustParse(t, name, "rules:"+rules))
		}
		override := mustParse(t, "o", "rules:"+rule("c", "override", true)).rules[0].layer.target
		request.Overrides = map[string]Override{"c": {Target: override}}
		m := Resolve(request).Layout.Columns[1]
		got := map[string]string{
			"length": fmt.Sprint(m.Type.Length), "trim": fmt.Sprint(m.Conversion.Trim),
			"comment": m.Comment, "rename": m.Name,
		}
		if diff := cmp.Diff(want, got) + cmp.Diff(deciders, m.DecidedBy); diff != "" {
			t.Fatal(diff)
		}
	})
}

func BenchmarkResolve10000ColumnsAgainst200RulesAnd50Requirements(b *testing.B) {
	rules := "rules:"
	for i := range 50 {
		rules += fmt.Sprintf(`
- {match: {name: "*_%[1]d_at", type: string}, target: {type: timestamp, mask: "yyyy-MM-dd HH:mm:ss"}}
- {match: {name: "/^amt_%[1]d$/"}, target: {type: "decimal(18,2)", locale: de}}
- {match: {when: 'length == %[1]d + 100 && nullable'}, target: {trim: true}}
- {match: {name: "c%[1]d*", length_absent: true}, target: {length: 200, rename: "{{ .Name | upper }}"}}`, i)
	}
	rules += "\nrequire:"
	for i := range 25 {
		rules += fmt.Sprintf(`
- {name: a%[1]d, match: {name: "*_%[1]d_*"}, assert: 'type != "float64" && len(name) < 99'}
- {name: b%[1]d, assert: '!("t%[1]d" in tags) || redact != ""'}`, i)
	}
	columns := make([]string, 10_000)
	for i := range columns {
		columns[i] = fmt.Sprintf("c%d_%d_%s string", i, i%60, []string{"at", "text"}[i%2])
	}
	request := Request{Table: tableOf(columns...), Profiles: []*Profile{mustParse(b, "p", rules)}}
	for b.Loop() {
		if result := Resolve(request); schema.HasErrors(result.Findings) {
			b.Fatal(result.Findings[0])
		}
	}
}
