package export

import (
	"context"
	"errors"
	"slices"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export/internal/inspect"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// Survey is what reading a source's rows has shown.
type Survey struct {
	Rows int64 `json:"rows"`
	// Sampled is set if rows were left unread.
	Sampled bool           `json:"sampled"`
	Columns []ColumnSurvey `json:"columns"`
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
}

// Inspect reads at most sample rows, or all if that is 0, and writes nothing.
func Inspect(ctx context.Context, input Input, plans []*dialect.Plan, sample int64) (*Survey, error) {
	forgiving := input
	forgiving.Layout.Columns = counting(input.Layout.Columns)
	mapper, err := newMapper(forgiving)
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
	}
	err = stream(ctx, input.scan(), input.readAll, func(batch []*vector.Vector) error {
		if left := sample - s.rows; sample > 0 && int64(batch[0].Len()) > left {
			for _, values := range batch {
				values.Truncate(int(left))
			}
			s.Sampled = true
		}
		if err := s.observe(ctx, batch); err != nil || !s.Sampled {
			return err
		}
		return errSampled
	})
	if err != nil && !errors.Is(err, errSampled) {
		return nil, err
	}
	for i, m := range input.Layout.Columns {
		s.conclude(i, policyOf(m))
	}
	s.Rows = s.rows
	return &s.Survey, nil
}

// conclude fills in a column's misfits and proposal, given the on_misfit that an export would apply.
func (s *surveyor) conclude(column int, policy schema.MisfitPolicy) {
	found, proposer := s.misfits[column], s.proposers[column]
	wouldFail := !policy.Alters() || (policy == schema.Nearest && proposer.FailsAsItIs())
	refused := found.Count > 0 && wouldFail
	samples := append([]Sample{}, found.Samples...) // never nil, which JSON would show as null
	s.Columns[column].Misfits = Tally{Count: found.Count, Samples: samples, Refused: refused}
	s.Columns[column].Proposal = proposer.Propose(refused)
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

func (s *surveyor) observe(ctx context.Context, batch []*vector.Vector) error {
	if err := s.convert(ctx, batch); err != nil {
		return err
	}
	for i, values := range s.out {
		s.proposers[i].Observe(batch[i], values)
		for p, limit := range s.limits[i] {
			if limit != nil {
				s.observeLimit(ctx, batch, i, p)
			}
		}
	}
	s.rows += int64(batch[0].Len())
	return nil
}

// observeLimit tallies the values of a column that one plan's target cannot hold.
func (s *surveyor) observeLimit(ctx context.Context, batch []*vector.Vector, column, plan int) {
	values, limit, target := s.out[column], s.limits[column][plan], s.plans[plan].Dialect.Name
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
				Row:    s.locate(ctx, batch, row),
				Value:  inspect.Show(s.Layout.Columns[column].Type, values, row),
				Reason: breach.Reason,
			})
		}
	}
	if tally.Count > 0 {
		s.Columns[column].Targets[target] = tally
	}
}
