package profile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

func overridesOf(t *testing.T, text string) (overrides map[string]Override) {
	t.Helper()
	if err := yamlfile.Decode("typejig.yaml", []byte("{"+text+"}"), &overrides, nil); err != nil {
		t.Fatal(err)
	}
	return overrides
}

func withRules(t *testing.T, rules string) []*Profile {
	return []*Profile{mustParse(t, "p", "rules: ["+rules+"]")}
}

// outcome gives the columns as "name type", and then the findings as "severity code".
func outcome(result *Result) string {
	var parts []string
	for _, m := range result.Layout.Columns {
		parts = append(parts, fmt.Sprint(m.Name, " ", m.Type))
	}
	for _, f := range result.Findings {
		parts = append(parts, fmt.Sprint(f.Severity, " ", f.Code))
	}
	return strings.Join(parts, "; ")
}

func TestOverridesAndDrops(t *testing.T) {
	const (
		dropsEmail = `{match: {name: email}, target: {drop: true}}`
		contacts   = "c list<struct<name: string, email: string>>"
	)
	for _, c := range []struct {
		name, column, overrides string
		required                bool
		want                    string
	}{
		{name: "field dropped", column: contacts, want: "c list<struct<name: string>>"},
		{name: "last field dropped", column: "c struct<email: string>", want: ""},
		{
			name: "field by its path", column: contacts, overrides: `"c[].name": {rename: who, type: uuid}`,
			want: "c list<struct<who: uuid>>",
		},
		{
			name: "list's settings reach its element", column: "c list<string>",
			overrides: `c: {type: "list<date>", mask: d.M.yyyy}`, want: "c list<date>",
		},
		{
			name: "struct declared over JSON", column: "c json",
			overrides: `c: {type: "struct<n: int8, email: string>"}`, want: "c struct<n: int8>",
		},
		{
			name: "drop undone", column: "email string", overrides: "email: {drop: false}",
			want: "email string; warning drop_lost",
		},
		{
			name: "required drop undone", column: "email string", overrides: "email: {drop: false}", required: true,
			want: "email string; error required_drop",
		},
		{
			name: "required drop undone with a reason", column: "email string", required: true,
			overrides: "email: {drop: false, reason: consent}", want: "email string",
		},
		{name: "field left in JSON", column: contacts, overrides: "c: {type: json}", want: "c json; warning drop_lost"},
		{
			name: "required field stays in text", column: contacts, overrides: "c: {type: string}", required: true,
			want: "c string; error required_drop",
		},
		{
			name: "required field stays with a reason", column: contacts, required: true,
			overrides: "c: {type: json, reason: consent}", want: "c json",
		},
		{name: "unknown column", column: "c bool", overrides: "d: {drop: true}", want: "c bool; error unknown_column"},
		{name: "unused setting", column: "c bool", overrides: "c: {length: 3}", want: "c bool; warning unused_setting"},
		{name: "from without a feed", column: "c bool", overrides: "c: {from: d}", want: "c bool; error bad_setting"},
	} {
		t.Run(c.name, func(t *testing.T) {
			request := Request{Table: tableOf("id int64", c.column), Overrides: overridesOf(t, c.overrides)}
			if c.required {
				request.Required = withRules(t, dropsEmail)
			} else {
				request.Profiles = withRules(t, dropsEmail)
			}
			if got, want := outcome(Resolve(request)), strings.TrimSuffix("id int64; "+c.want, "; "); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestADropReachesFlattenedKeysAndThoseInsideJSON(t *testing.T) {
	table := tableOf("id int64", "who_email string", "extra json")
	table.Columns[1].Origin = []string{"who", "email"}
	table.Columns[2].Form = schema.JSONForm
	table.Columns[2].Keys = []schema.Key{{Path: "[].email", Name: "email", Kind: schema.String}}
	result := Resolve(Request{Table: table, Required: withRules(t, `{match: {name: email}, target: {drop: true}}`)})
	if got, want := outcome(result), "id int64; extra json; error required_drop"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPolicy(t *testing.T) {
	for _, c := range []struct {
		name            string
		fidelity        schema.Fidelity
		policy          Policy
		overrides, want string
	}{
		{"lossy", schema.Lossy, Policy{}, "", "; warning lossy"},
		{"lossy accepted", schema.Lossy, Policy{}, "c: {accept: [lossy]}", ""},
		{"lossy refused", schema.Lossy, Policy{FailLossy: true}, "c: {accept: [lossy]}", "; error lossy"},
		{"unsupported", schema.Unsupported, Policy{}, "", "; error unsupported"},
		{"unsupported allowed", schema.Unsupported, Policy{AllowUnsupported: true}, "", "; warning unsupported"},
		{"unsupported as text", schema.Unsupported, Policy{}, "c: {type: string}", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := tableOf("id int64", "c string")
			table.Columns[1].Fidelity = c.fidelity
			got := outcome(Resolve(Request{Table: table, Policy: c.policy, Overrides: overridesOf(t, c.overrides)}))
			if want := "id int64; c string" + c.want; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestAQueryTakesTheMappingsOfItsFeed(t *testing.T) {
	published := Resolve(Request{
		Table: tableOf("id int64", "amt string", "email string", "items list<struct<SKU: string, cost: int8>>"),
		Overrides: overridesOf(t, `amt: {rename: amount, type: "decimal(9,2)", locale: de}, email: {drop: true},
  "items[].SKU": {rename: sku}, "items[].cost": {drop: true}`),
	})
	for _, c := range []struct{ name, column, overrides, want string }{
		{"name and type", "amt string", "", "; amount decimal(9,2)"},
		{"drop", "email string", "", ""},
		{"fields", "items list<struct<SKU: string, cost: int8>>", "", "; items list<struct<sku: string>>"},
		{"alias", "gross string", "gross: {from: amt}", "; amount decimal(9,2)"},
		{"alias of a dropped column", "contact string", "contact: {from: email}", ""},
		{"column of its own", "read_at timestamptz", "", "; read_at timestamptz"},
		{"alias of nothing", "gross string", "gross: {from: amount}", "; gross string; error unknown_column"},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := Resolve(Request{
				Table:     tableOf("id int64", c.column),
				Overrides: overridesOf(t, c.overrides),
				Feed:      &Feed{Name: "orders", Layout: published.Layout},
			})
			if got, want := outcome(result), "id int64"+c.want; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			if last := result.Layout.Columns[len(result.Layout.Columns)-1]; last.Name == "amount" {
				if diff := cmp.Diff(schema.Conversion{Locale: "de"}, last.Conversion); diff != "" {
					t.Error(diff)
				}
			}
		})
	}
}

func TestAnOverrideOverAnother(t *testing.T) {
	all := overridesOf(t, `
  base: {length: 5, trim: true, accept: [lossy], reason: old, from: x, sql_type: {duckdb: TEXT}},
  top: {trim: false, accept: [narrowing], reason: new},
  want: {length: 5, trim: false, accept: [lossy, narrowing], reason: new, from: x, sql_type: {duckdb: TEXT}}`)
	want := all["want"]
	want.At, want.Field = all["top"].At, all["top"].Field
	if diff := cmp.Diff(want, all["top"].Over(all["base"])); diff != "" {
		t.Error(diff)
	}
}
