package export

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export/internal/inspect"
	"github.com/typejig/typejig/engine/schema"
)

// Survey is what reading a source's rows has shown.
type Survey struct {
	Rows int64 `json:"rows"`
	// Sampled is set if rows were left unread.
	Sampled bool           `json:"sampled"`
	Columns []ColumnSurvey `json:"columns"`
	// Quarantined are the rows that an export would set aside. Those that cannot be parsed are not among Rows.
	Quarantined Tally `json:"quarantined"`
	// Findings are what the reader noticed.
	Findings []schema.Finding `json:"-"`
}

// ColumnSurvey is what was found in one column.
type ColumnSurvey struct {
	Name       string `json:"name"`
	SourceName string `json:"source_name"`
	// Misfits are the values that the effective type cannot hold, and Targets those that each target's cannot.
	Misfits Tally            `json:"misfits"`
	Targets map[string]Tally `json:"targets"`
	// Proposal is an override, in YAML, that gives a tighter type or ends the misfits.
	Proposal string `json:"proposal,omitempty"`
}

// Tally counts values, and keeps the first few.
type Tally struct {
	Count   int64    `json:"count"`
	Samples []Sample `json:"samples"`
	// Refused is set if the export or the load would fail on them, rather than change them.
	Refused bool `json:"refused"`
}

var errSampled = errors.New("the sample is complete")

type surveyor struct {
	Survey
	*mapper
	plans []*dialect.Plan
	// limits are by column and then by plan, and proposers by column.
	limits    [][]inspect.Limit
	proposers []*inspect.Proposer
	// policies has each column's on_misfit, as an export would apply it.
	policies []schema.MisfitPolicy
	badRows  int64
}

// Inspect reads at most sample rows, or all if that is 0, and writes nothing.
func Inspect(ctx context.Context, input Input, plans []*dialect.Plan, sample int64) (*Survey, error) {
	forgiving := input
	forgiving.Layout.Columns = counting(input.Layout.Columns)
	mapper, err := newMapper(forgiving, stamp{id: rand.Text(), startedAt: time.Now()})
	if err != nil {
		return nil, err
	}
	s := surveyor{mapper: mapper, plans: plans}
	for i, m := range input.Layout.Columns {
		column := ColumnSurvey{Name: m.Name, SourceName: m.Source.Name, Targets: map[string]Tally{}}
		var limits []inspect.Limit
		for _, plan := range plans {
			limits = append(limits, inspect.NewLimit(m.Type, plan.Columns[i]))
		}
		s.Columns = append(s.Columns, column)
		s.limits = append(s.limits, limits)
		s.proposers = append(s.proposers, inspect.NewProposer(m))
		s.policies = append(s.policies, policyOf(m))
	}
	s.Quarantined.Samples = []Sample{} // never nil, which JSON would show as null
	consume := func(b *batch) error {
		if left := sample - s.rows; sample > 0 && int64(b.len()) > left {
			b.truncate(int(left))
			s.Sampled = true
		}
		if err := s.observe(ctx, b); err != nil || !s.Sampled {
			return err
		}
		return errSampled
	}
	notice := func(findings []schema.Finding) error {
		s.Findings = append(s.Findings, findings...)
		return nil
	}
	err = pour(ctx, input.scan(), input.readAll, sink{consume: consume, notice: notice})
	if err != nil && !errors.Is(err, errSampled) {
		return nil, err
	}
	for i := range s.Columns {
		s.conclude(i)
	}
	written := s.rows + s.badRows - s.Quarantined.Count
	s.Quarantined.Refused = !input.MaxQuarantined.Allows(s.Quarantined.Count, written)
	s.Rows = s.rows
	return &s.Survey, nil
}

// conclude fills in a column's misfits and proposal.
func (s *surveyor) conclude(column int) {
	found, proposer, policy := s.misfits[column], s.proposers[column], s.policies[column]
	letsThrough := policy.Alters() || policy == schema.Quarantine
	wouldFail := !letsThrough || (policy == schema.Nearest && proposer.FailsAsItIs())
	refused := found.Count > 0 && wouldFail
	samples := append([]Sample{}, found.Samples...) // never nil, which JSON would show as null
	s.Columns[column].Misfits = Tally{Count: found.Count, Samples: samples, Refused: refused}
	// A proposal may quote values, and would undo a redaction's type.
	if m := s.Layout.Columns[column]; !m.Hides() && m.Added == nil && m.Conversion.Via == nil {
		s.Columns[column].Proposal = proposer.Propose(refused)
	}
}

// counting returns mappings that count every misfit, and stop at none.
func counting(mappings []schema.Mapping) []schema.Mapping {
	mappings = slices.Clone(mappings)
	for i := range mappings {
		mappings[i].Conversion.OnMisfit = schema.SetNull
		mappings[i].Members = counting(mappings[i].Members)
	}
	return mappings
}

// readAll reads on one connection, in chunks if the export does.
func (in Input) readAll(ctx context.Context, rows *Rows) error {
	scan := in.scan()
	if in.Chunking == nil {
		return in.Reader.Read(ctx, scan, rows)
	}
	return in.eachChunk(ctx, func(chunk Scan) error { return in.Reader.Read(ctx, chunk, rows) })
}

func (s *surveyor) observe(ctx context.Context, b *batch) error {
	c, err := s.convert(ctx, b)
	if err != nil {
		return err
	}
	s.tally(ctx, b, c, nil)
	s.observeQuarantined(ctx, b, c)
	for i, values := range c.out {
		s.proposers[i].Observe(c.in[i], values)
		for p, limit := range s.limits[i] {
			if limit != nil {
				s.observeLimit(ctx, b, i, p)
			}
		}
	}
	s.rows += int64(b.len())
	return nil
}

// observeQuarantined counts the rows that an export would set aside, each once.
func (s *surveyor) observeQuarantined(ctx context.Context, b *batch, c *conversion) {
	tally := &s.Quarantined
	sample := func(row, reason string) {
		tally.Samples = append(tally.Samples, Sample{Row: row, Reason: reason})
	}
	for _, row := range b.bad[:min(len(b.bad), samplesPerColumn-len(tally.Samples))] {
		sample(row.place.String(), "the row "+row.Reason)
	}
	var rows []int
	for i, report := range c.reports {
		if s.policies[i] != schema.Quarantine {
			continue
		}
		rows = append(rows, report.Rows...)
		if len(tally.Samples) == 0 && report.Count > 0 {
			first := report.Samples[0]
			reason := fmt.Sprintf("column %q: %s %s", first.Column, first.Value, first.Reason)
			sample(s.locate(ctx, b, first.Row), reason)
		}
	}
	slices.Sort(rows)
	s.badRows += int64(len(b.bad))
	tally.Count += int64(len(b.bad) + len(slices.Compact(rows)))
}

// observeLimit tallies the values of a column that one plan's target cannot hold.
func (s *surveyor) observeLimit(ctx context.Context, b *batch, column, plan int) {
	values, limit, target := s.own.out[column], s.limits[column][plan], s.plans[plan].Dialect.Name
	tally := s.Columns[column].Targets[target]
	for row := range values.Len() {
		breach := limit(values, row)
		if breach == nil {
			continue
		}
		tally.Count++
		tally.Refused = tally.Refused || !breach.Changes
		if len(tally.Samples) < samplesPerColumn {
			tally.Samples = append(tally.Samples, Sample{
				Row:    s.locate(ctx, b, row),
				Value:  inspect.Show(s.Layout.Columns[column].Type, values, row),
				Reason: breach.Reason,
			})
		}
	}
	if tally.Count > 0 {
		s.Columns[column].Targets[target] = tally
	}
}
