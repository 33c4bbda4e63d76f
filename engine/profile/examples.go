package profile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// test is an example inside a profile.
type test struct {
	Name   string     `yaml:"name"`
	Column testColumn `yaml:"column"`
	// An export's override of the column.
	Override *Override   `yaml:"override"`
	Expect   expectation `yaml:"expect"`
	Values   []testValue `yaml:"values"`
	At       schema.Position
}

type testColumn struct {
	Name string `yaml:"name"`
	// A canonical type, such as int64, decimal(18,2), string(200), timestamptz, json or uuid.
	Type string `yaml:"type"`
	// The most characters of text, or bytes of binary. 0 removes the limit.
	Length *int `yaml:"length"`
	// A decimal's digits, those after the point included.
	Precision *int `yaml:"precision"`
	// A decimal's digits after the point.
	Scale  *int   `yaml:"scale"`
	Native string `yaml:"native"`
	// Whether NULL is allowed.
	Nullable   *bool             `yaml:"nullable"`
	PrimaryKey bool              `yaml:"primary_key"`
	Fidelity   schema.Fidelity   `yaml:"fidelity"`
	Kind       schema.SourceKind `yaml:"kind"`
	Connection string            `yaml:"connection"`
	Schema     string            `yaml:"schema"`
	Table      string            `yaml:"table"`
	// The export's subfolder in the catalog.
	Namespace string   `yaml:"namespace"`
	Path      []string `yaml:"path"`
}

// testKey is the key of the hashes in a profile's tests.
var testKey = convert.Key("test")

type testValue struct {
	In *string `yaml:"in"`
	// The value that it must give.
	Out    *string `yaml:"out"`
	IsNull bool    `yaml:"is_null"`
	Misfit bool    `yaml:"misfit"`
}

// TestResult is the outcome of one of a profile's tests. It passed if it has no failures.
type TestResult struct {
	Name     string   `json:"name"`
	Failures []string `json:"failures"`
	schema.Position
}

// RunTests runs the examples under the profile's tests key. They need no database.
func (p *Profile) RunTests() []TestResult {
	results := make([]TestResult, len(p.tests))
	for i, t := range p.tests {
		results[i] = TestResult{Name: cmp.Or(t.Name, t.Column.Name), Failures: t.run(p), Position: t.At}
	}
	return results
}

// AllFindings returns the profile's findings and those of the profiles that it includes.
func (p *Profile) AllFindings() []schema.Finding {
	_, findings := attach([]*Profile{p}, false, subject{partial: true})
	return withoutRepeats(findings)
}

func (t test) run(p *Profile) []string {
	table, err := t.Column.table()
	if err != nil {
		return []string{err.Error()}
	}
	if t.Expect.isEmpty() && len(t.Values) == 0 {
		return []string{"the test expects nothing: give it expect or values"}
	}
	request := Request{Table: table, Profiles: []*Profile{p}, Source: t.Column.Connection}
	if t.Override != nil {
		request.Overrides = map[string]Override{t.Column.Name: *t.Override}
	}
	result := resolve(request, t.Column.subject())
	isOfAnother := func(f schema.Finding) bool { return !strings.HasPrefix(f.Column, t.Column.Name) }
	isJudgedApart := func(f schema.Finding) bool { return f.Code == "requirement" && t.Expect.Breaks != nil }
	findings := slices.DeleteFunc(result.Findings, isOfAnother)
	if t.Expect.Findings == nil {
		findings = slices.DeleteFunc(findings, isJudgedApart)
	}
	failures := slices.Concat(t.Expect.compareFindings(findings), t.Expect.compareTable(result, t.Column.Name))
	mapping := result.Traces[0].Mapping
	if dropped := mapping == nil; dropped != isTrue(t.Expect.Drop) {
		return append(failures, fmt.Sprintf("drop is %t, expected %t", dropped, !dropped))
	}
	hasNoLayout := func(f schema.Finding) bool { return f.Severity == schema.Error && f.Code != "requirement" }
	if mapping == nil || slices.ContainsFunc(findings, hasNoLayout) {
		return failures
	}
	failures = append(failures, t.Expect.compare(*mapping)...)
	for _, value := range t.Values {
		if err := value.check(*mapping); err != nil {
			failures = append(failures, err.Error())
		}
	}
	return failures
}

func (c testColumn) subject() subject {
	return subject{
		kind:       c.Kind,
		connection: c.Connection,
		schema:     c.Schema,
		table:      c.Table,
		namespace:  c.Namespace,
		paths:      c.Path,
		partial:    true,
	}
}

func (c testColumn) table() (schema.Table, error) {
	if c.Name == "" || c.Type == "" {
		return schema.Table{}, errors.New("the test's column needs a name and a type")
	}
	t, err := schema.ParseType(c.Type)
	assign(&t.Length, c.Length)
	assign(&t.Precision, c.Precision)
	assign(&t.Scale, c.Scale)
	if err == nil {
		err = t.Validate()
	}
	column := schema.Column{Name: c.Name, Type: t, Native: c.Native, Nullable: !c.PrimaryKey, Fidelity: c.Fidelity}
	assign(&column.Nullable, c.Nullable)
	table := schema.Table{Kind: c.Kind, Schema: c.Schema, Name: c.Table, Columns: []schema.Column{column}}
	if c.PrimaryKey {
		table.PrimaryKey = []string{c.Name}
	}
	return table, err
}

func (v testValue) check(m schema.Mapping) error {
	if m.Source.Type.Kind.IsNested() {
		return errors.New("values cannot be given for a list or struct column: test its fields as columns")
	}
	converter, err := convert.NewKeyed(m, testKey)
	if err != nil {
		return err
	}
	input := "NULL"
	if v.In != nil {
		input = fmt.Sprintf("%q", *v.In)
	}
	out, report, err := converter.Convert(vectorOf(m.Source.Type, v.In))
	switch {
	case v.Misfit && err == nil && report.Count == 0:
		return fmt.Errorf("%s gives %s, expected a misfit", input, spelled(m.Type, out))
	case v.Misfit && v.Out == nil && !v.IsNull:
		return nil
	case err != nil:
		return fmt.Errorf("unexpected misfit: %w", err)
	case v.Out == nil && !v.IsNull:
		return fmt.Errorf("%s has no expected result: give out, is_null or misfit", input)
	}
	if actual, wanted := spelled(m.Type, out), v.expected(m.Type); actual != wanted {
		return fmt.Errorf("%s gives %s, expected %s", input, actual, wanted)
	}
	return nil
}

// expected respells out, so that 1.5 equals 1.50 and a space may stand for the T.
func (v testValue) expected(t schema.Type) string {
	if v.IsNull {
		return "NULL"
	}
	if !t.Kind.IsNested() && t.Kind != schema.Binary {
		if parsed := vectorOf(t, v.Out); !parsed.Null[0] {
			return spelled(t, parsed)
		}
	}
	return fmt.Sprintf("%q", *v.Out)
}

func vectorOf(t schema.Type, text *string) *vector.Vector {
	v := vector.New(t)
	if text == nil {
		v.AppendNull()
	} else {
		convert.NewDecoder(t)([]byte(*text), v)
	}
	return v
}

func spelled(t schema.Type, v *vector.Vector) string {
	if v.Null[0] {
		return "NULL"
	}
	return fmt.Sprintf("%q", convert.NewSpeller(t)(nil, v, 0))
}
