package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/suggest"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Every row holds each added value, so their number and size are bounded.
const (
	maxAdditions     = 100
	maxConstantBytes = 1000
)

// Addition is a column that a profile or an entry adds, or what it changes of one that is added already.
type Addition struct {
	// The added column's name.
	Name string `yaml:"name"`
	// run.started_at, run.id, source.name, source.schema, source.table, source.file or source.line.
	Value *string `yaml:"value"`
	// The same value in every row, in place of value.
	Constant *string `yaml:"constant,notnull"`
	Target   `yaml:",inline"`
	// The names of requirements that the column need not meet.
	Waive []string `yaml:"waive"`
	// Why a requirement is waived.
	Reason string `yaml:"reason"`
	// At and Field say where the addition is written, for findings.
	At    schema.Position
	Field string `yaml:",field"`
}

// addition is a checked Addition.
type addition struct {
	name string
	// fill is nil if it leaves the values to an earlier one.
	fill   *schema.Addition
	layer  *layer
	waiver Override
}

func compileAdditions(label string, written []Addition, findings *[]schema.Finding) (all []addition) {
	for i, a := range written {
		report := &faults{at: yamlfile.Place{Position: a.At, Field: a.Field}, findings: findings}
		if i == maxAdditions {
			report.fail("bad_setting", fmt.Sprintf("add has more than %d columns", maxAdditions), "")
			break
		}
		if strings.TrimSpace(a.Name) == "" {
			const fix = "write {name: _loaded_at, value: run.started_at}"
			report.on("name").fail("bad_setting", "an added column needs a name", fix)
		}
		compiled := addition{
			name: a.Name, fill: a.compileFill(report), layer: compileLayer(label, a.Target, report),
			waiver: Override{Waive: a.Waive, Reason: a.Reason, At: a.At, Field: a.Field},
		}
		if !report.failed {
			all = append(all, compiled)
		}
	}
	return all
}

func (a Addition) compileFill(report *faults) *schema.Addition {
	var values []string
	for _, value := range schema.AddedValues() {
		values = append(values, string(value))
	}
	switch {
	case a.Value != nil && a.Constant != nil:
		report.on("constant").fail("bad_setting", "an added column has a value or a constant, not both", "")
	case a.Value != nil && !slices.Contains(values, strings.ToLower(*a.Value)):
		fix := "for fixed text, write constant; " + suggest.Hint(*a.Value, values)
		report.on("value").fail("bad_setting", fmt.Sprintf("unknown value %q", *a.Value), fix)
	case a.Value != nil:
		return &schema.Addition{Value: schema.AddedValue(strings.ToLower(*a.Value))}
	case a.Constant != nil && len(*a.Constant) > maxConstantBytes:
		message := fmt.Sprintf("the constant is longer than %d bytes", maxConstantBytes)
		report.on("constant").fail("bad_setting", message, "")
	case a.Constant != nil:
		return &schema.Addition{Constant: *a.Constant}
	}
	return nil
}

// addedColumn is all that the profiles and the entry say under one name, in order.
type addedColumn struct {
	name   string
	fill   *schema.Addition
	steps  []Step
	layers []*layer
	waiver Override
}

func (r *resolver) mergeAdditions() {
	for _, profile := range r.attached {
		for _, a := range profile.additions {
			if profile.outside == "" {
				r.mergeAddition(a, Step{Profile: profile.Name, Required: profile.required})
			}
		}
	}
	for _, a := range compileAdditions(entryLabel+"/add", r.Entry.Add, &r.Findings) {
		r.mergeAddition(a, Step{Profile: entryLabel})
	}
	r.additions = slices.DeleteFunc(r.additions, func(a addedColumn) bool { return !r.admit(a) })
}

func (r *resolver) mergeAddition(a addition, step Step) {
	i := slices.IndexFunc(r.additions, func(known addedColumn) bool { return strings.EqualFold(known.name, a.name) })
	if i < 0 {
		i = len(r.additions)
		r.additions = append(r.additions, addedColumn{name: a.name})
	}
	merged := &r.additions[i]
	if a.fill != nil {
		merged.fill = a.fill
	}
	step.Outcome, step.Winner = Matched, a.decision()
	merged.steps = append(merged.steps, step)
	merged.layers = append(merged.layers, a.layer)
	merged.waiver = a.waiver.Over(merged.waiver)
	r.checkWaivers(a.waiver, r.report(a.layer.at, a.name))
}

func (a addition) decision() *Decision {
	d := a.layer.decision()
	switch {
	case a.fill == nil:
	case a.fill.Value != "":
		d.Sets = slices.Insert(slices.Clone(d.Sets), 0, Setting{Key: "value", Value: string(a.fill.Value)})
	default:
		d.Sets = slices.Insert(slices.Clone(d.Sets), 0, Setting{Key: "constant", Value: a.fill.Constant})
	}
	return d
}

// admit reports whether a column is to be added, and why it cannot be.
func (r *resolver) admit(a addedColumn) bool {
	var drop *bool
	for _, l := range a.layers {
		if l.target.Drop != nil {
			drop = l.target.Drop
		}
	}
	report := r.report(a.layers[0].at, a.name)
	switch isTaken := func(c schema.Column) bool { return strings.EqualFold(c.Name, a.name) }; {
	case isTrue(drop):
		return false
	case a.fill == nil:
		report.on("value").fail("bad_setting", "the added column has no value", "give it a value or a constant")
	case slices.ContainsFunc(r.Table.Columns, isTaken):
		const message = "the source has a column of this name already, so it cannot be added"
		report.on("name").fail("duplicate_name", message,
			fmt.Sprintf("give it another name, or give the entry add: [{name: %s, drop: true}]", a.name))
	}
	return !report.failed
}

func (r *resolver) resolveAdded(a addedColumn) Trace {
	c := r.newColumn(a.fill.Column(a.name), a.name, 0)
	c.added, c.own, c.trace.Steps = a.fill, a.waiver, slices.Clone(a.steps)
	for _, l := range a.layers {
		c.apply(l)
	}
	c.by["add"] = a.layers[0]
	c.applyRules()
	return c.finish()
}

// checkAdded finds an added column that every row would fail on.
func (c *column) checkAdded(m schema.Mapping) {
	switch value := c.added.Value; {
	case value == "":
		m.Conversion.OnMisfit = schema.Fail
		c.checkFits(m, "the constant", vectorOf(m.Source.Type, &c.added.Constant))
		if strings.Contains(c.added.Constant, "{{") || strings.Contains(c.added.Constant, "${") {
			c.warn(c.blame("add"), "unused_setting", "a constant is no template, and in a profile reads no variable",
				"if this text is meant, add accept: [unused_setting]")
		}
	case value == schema.RunStartedAt && !m.Conversion.OnMisfit.Alters():
		m.Conversion.OnMisfit = schema.Fail
		c.checkFits(m, "a time of a run", vectorOf(m.Source.Type, new("2024-02-29T13:05:01.000001Z")))
	case !m.Nullable && c.isAlwaysNull(value):
		c.fail(c.blame("nullable", "add"), "bad_setting", fmt.Sprintf("%s is always NULL for this source", value),
			"let it be NULL, and keep it out of the key")
	}
}

func (c *column) isAlwaysNull(value schema.AddedValue) bool {
	isOfFiles := value == schema.SourceFile || value == schema.SourceLine
	return (isOfFiles && c.Table.Kind.IsDatabase()) || (value == schema.SourceSchema && c.Table.Schema == "")
}

func (c *column) checkFits(m schema.Mapping, what string, sample *vector.Vector) {
	m.Conversion.KeyFingerprint = ""
	converter, err := convert.NewKeyed(m, testKey)
	if err == nil {
		_, _, err = converter.Convert(sample)
	}
	if misfit, ok := errors.AsType[*convert.Misfit](err); ok {
		message := fmt.Sprintf("%s does not fit: %s %s", what, misfit.Value, misfit.Reason)
		fix := "change it, or its type"
		if c.added.Value != "" {
			fix = "change the type, or set on_misfit: nearest"
		}
		c.fail(c.blame("length", "type", "add"), "bad_setting", message, fix)
	}
}
