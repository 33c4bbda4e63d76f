// Package convert turns a column's source values into its effective type, a
// batch at a time. Everything is decided when a Converter is built, so the
// path of a value is a few plain function calls.
package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

const (
	maxSamples     = 5
	maxSampleBytes = 120
)

// problem is why a value does not fit. Problems are made once for a column,
// never for a value.
type problem struct {
	reason string // completes a sentence about the value
	fix    string // a setting that would keep the value
	near   bool   // the nearest value was appended
}

func (p *problem) Error() string { return p.reason }

// step converts value i of in, which is not NULL, and appends it to out.
type step func(in *vector.Vector, i int, out *vector.Vector) *problem

// parser converts text and appends it to out.
type parser func(text []byte, out *vector.Vector) *problem

// Misfit is a value that its effective type cannot hold exactly.
type Misfit struct {
	Row    int    // in the batch
	Column string // the source's name, with the path to a nested field
	Value  string // shortened if long
	Reason string
	Fix    string
}

func (m *Misfit) Error() string {
	return fmt.Sprintf("column %q: %s %s; %s", m.Column, m.Value, m.Reason, m.Fix)
}

// Report has the misfits that on_misfit let through in one batch. Its slices are valid until the next.
type Report struct {
	// Count is of the values that were changed, and Rows has the row of each.
	Count   int64
	Rows    []int
	Samples []Misfit // the first few
	// Quarantined has the first misfit of each row that is to be set aside. Its value is NULL in the result.
	Quarantined []Misfit
}

// Converter converts one column. It is not safe for concurrent use.
type Converter struct {
	root   *node
	key    Key
	out    *vector.Vector
	row    int
	report Report
	failed *Misfit
}

// ReadForm returns the form in which a driver must deliver the mapping's source column.
func ReadForm(m schema.Mapping) schema.Form {
	m = Parsed(m)
	if m.Source.Form == schema.TypedForm && m.Source.Type.Kind.IsNested() {
		// Only the source can spell what no list holds, such as a 2-D array.
		switch m.Type.Kind {
		case schema.JSON:
			return schema.JSONForm
		case schema.String:
			return schema.TextForm
		}
	}
	switch to := m.Type.Kind; {
	case (to == schema.JSON || to.IsNested()) && m.Source.ReadAs[schema.JSONForm] != "":
		return schema.JSONForm
	case to == schema.Binary && m.Source.ReadAs[schema.BinaryForm] != "":
		return schema.BinaryForm
	}
	return m.Source.Form
}

// New builds the converter for a mapping that hashes nothing. Its error is a *SettingError.
func New(m schema.Mapping) (*Converter, error) { return NewKeyed(m, nil) }

// NewKeyed is New with the key for redact: hash.
func NewKeyed(m schema.Mapping, key Key) (*Converter, error) {
	c := &Converter{key: key, out: vector.New(m.Type)}
	if form := ReadForm(m); form != m.Source.Form {
		m.Source.Type = schema.Type{Kind: Parsed(m).Type.Kind}
		if form == schema.JSONForm {
			m.Source.Type.Kind = schema.JSON
		}
	}
	var err error
	c.root, err = c.newNode(m, m.Source.Name)
	return c, err
}

// Convert returns the values of in as the effective type. The result is valid
// until the next call, and may be in itself. The error is a *Misfit.
func (c *Converter) Convert(in *vector.Vector) (*vector.Vector, Report, error) {
	if c.root.passesThrough(in) {
		return in, Report{}, nil
	}
	c.out.Truncate(0)
	c.report = Report{Rows: c.report.Rows[:0], Quarantined: c.report.Quarantined[:0]}
	c.failed = nil
	for c.row = range in.Len() {
		if !c.root.convert(in, c.row, c.out) {
			return nil, c.report, c.failed
		}
	}
	return c.out, c.report, nil
}

// node converts the values of a column, or of one field or element within it,
// and applies its on_misfit.
type node struct {
	*Converter
	mapping schema.Mapping
	path    string
	step    step
	// rescue reads the text of a value that the driver rejected.
	rescue parser
	spell  Speller
	// unchanged is set when every valid source value is its own result.
	unchanged bool
	// hides is set when no message may show a source value.
	hides bool
}

// failedInside is returned by a nested step whose member has already failed the export.
var failedInside = &problem{}

var nullProblem = &problem{
	reason: "is not allowed in a required column", fix: "set nullable: true, unless the column is in the primary key",
}

// passesThrough reports whether a batch is its own result, so that no value needs a step.
func (n *node) passesThrough(in *vector.Vector) bool {
	if !n.unchanged || len(in.Rejects) > 0 || (!n.mapping.Nullable && slices.Contains(in.Null, true)) {
		return false
	}
	kind := n.mapping.Type.Kind
	if !kind.HasLength() && kind != schema.JSON {
		return true
	}
	limit := n.mapping.Type.Length
	for i := range in.Len() {
		value := in.At(i)
		mayBeTooLong := limit > 0 && len(value) > limit
		// The batch is checked for UTF-8 as a whole, which would miss a character split between two values.
		if mayBeTooLong || (kind != schema.Binary && len(value) > 0 && !utf8.RuneStart(value[0])) {
			return false
		}
	}
	return kind == schema.Binary || utf8.Valid(in.Bytes)
}

// convert appends one value to out, and reports whether the export may go on.
func (n *node) convert(in *vector.Vector, i int, out *vector.Vector) bool {
	if in.Null[i] {
		return n.convertNull(in, i, out)
	}
	at := out.Len()
	p := n.step(in, i, out)
	if p == nil {
		if n.mapping.Nullable || !out.Null[at] {
			return true
		}
		p = &problem{reason: "means NULL, which " + nullProblem.reason, fix: nullProblem.fix}
	}
	if p == failedInside {
		return false
	}
	value := ""
	if n.wantsDetail(p) {
		value = n.show(n.spell(nil, in, i))
	}
	return n.settle(p, value, at, out)
}

// takesForeign reports whether the mapping says how to read a value that is stored as another kind than its column's.
func (n *node) takesForeign(reject vector.Reject) bool {
	m := n.mapping
	if reject.Fix != "" {
		return slices.Contains(m.Conversion.NullValues, reject.Text)
	}
	return m.Type.Kind != m.Source.Type.Kind || len(m.Conversion.TrueValues) > 0
}

func foreignFix(kind schema.Kind) string {
	switch {
	case kind == schema.Bool:
		return "set true_values and false_values"
	case kind.IsText():
		return "set type: binary"
	case kind.IsNumber():
		return keepAsText
	}
	return "cast the column in a query"
}

func (n *node) convertNull(in *vector.Vector, i int, out *vector.Vector) bool {
	at := out.Len()
	if len(in.Rejects) > 0 {
		if reject, found := in.RejectAt(i); found {
			if reject.Foreign && !n.takesForeign(reject) {
				foreign := &problem{reason: reject.Reason, fix: cmp.Or(reject.Fix, foreignFix(n.mapping.Type.Kind))}
				return n.settle(foreign, n.show([]byte(reject.Text)), at, out)
			}
			p := n.rescue([]byte(reject.Text), out)
			if p == nil && (n.mapping.Nullable || !out.Null[at]) {
				return true
			}
			rejected := &problem{reason: reject.Reason, fix: keepAsText, near: p != nil && p.near}
			return n.settle(rejected, n.show([]byte(reject.Text)), at, out)
		}
	}
	if !n.mapping.Nullable {
		return n.settle(nullProblem, "NULL", at, out)
	}
	out.AppendNull()
	return true
}

func (n *node) forgives(p *problem) bool {
	policy := n.mapping.Conversion.OnMisfit
	return policy == schema.SetNull || (policy == schema.Nearest && p.near)
}

func (n *node) wantsDetail(p *problem) bool {
	return len(n.report.Samples) < maxSamples || !n.forgives(p)
}

// settle applies on_misfit to the value that belongs at out[at].
func (n *node) settle(p *problem, value string, at int, out *vector.Vector) bool {
	policy := n.mapping.Conversion.OnMisfit
	if policy == schema.SetNull || policy == schema.Quarantine {
		out.Truncate(at)
		out.AppendNull()
	}
	misfit := Misfit{Row: n.row, Column: n.path, Value: value, Reason: p.reason}
	switch {
	case policy == schema.Quarantine:
		n.report.quarantine(misfit)
	case n.forgives(p):
		n.report.count(misfit)
	default:
		n.failed = &Misfit{Row: n.row, Column: n.path, Value: value, Reason: p.reason, Fix: advice(p)}
		return false
	}
	return true
}

func (r *Report) count(misfit Misfit) {
	r.Count++
	r.Rows = append(r.Rows, misfit.Row)
	if len(r.Samples) < maxSamples {
		r.Samples = append(r.Samples, misfit)
	}
}

func (r *Report) quarantine(misfit Misfit) {
	if last := len(r.Quarantined) - 1; last < 0 || r.Quarantined[last].Row != misfit.Row {
		r.Quarantined = append(r.Quarantined, misfit)
	}
}

const keepAsText = "set type: string"

func advice(p *problem) string {
	policies := "on_misfit: set_null"
	if p.near {
		policies = "on_misfit: nearest or set_null"
	}
	if p.fix == nullProblem.fix {
		return "to let it through, " + p.fix
	}
	const choices = "to keep it, %s; to let it change, set %s; to set its row aside, on_misfit: quarantine"
	return fmt.Sprintf(choices, p.fix, policies)
}

// show returns a value as a message may have it.
func (n *node) show(value []byte) string {
	if n.hides {
		return hiddenValue
	}
	if len(value) > maxSampleBytes {
		return fmt.Sprintf("%q... (%d bytes)", strings.ToValidUTF8(string(value[:maxSampleBytes]), ""), len(value))
	}
	return fmt.Sprintf("%q", value)
}
