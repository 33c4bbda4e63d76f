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
	plans     []*dialect.Plan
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
		s.Columns = append(s.Columns, ColumnSurvey{Name: m.Name, SourceName: m.Source.Name, Targets: map[string]Tally{}})
		s.limits, s.proposers = append(s.limits, nil), append(s.proposers, inspect.NewProposer(m))
		for _, plan := range plans {
			s.limits[i] = append(s.limits[i], inspect.NewLimit(m.Type, plan.Columns[i]))
		}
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
		found := s.misfits[i]
		refused := found.Count > 0 && (!policyOf(m).Alters() || (policyOf(m) == schema.Nearest && s.proposers[i].FailsAsItIs()))
		s.Columns[i].Misfits, s.Columns[i].Proposal = Tally{found.Count, append([]Sample{}, found.Samples...), refused}, s.proposers[i].Propose(refused)
	}
	s.Rows = s.rows
	return &s.Survey, nil
}

// counting returns mappings that count every misfit, and stop at none.
func counting(mappings []schema.Mapping) []schema.Mapping {
	mappings = slices.Clone(mappings)
	for i := range mappings {
		mappings[i].Conversion.OnMisfit, mappings[i].Members = schema.SetNull, counting(mappings[i].Members)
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
				s.observeLimit(ctx, batch, i, s.plans[p].Dialect.Name, limit)
			}
		}
	}
	s.rows += int64(batch[0].Len())
	return nil
}

func (s *surveyor) observeLimit(ctx context.Context, batch []*vector.Vector, i int, target string, limit inspect.Limit) {
	tally := s.Columns[i].Targets[target]
	for row := range s.out[i].Len() {
		breach := limit(s.out[i], row)
		if breach == nil {
			continue
		}
		tally.Count, tally.Refused = tally.Count+1, tally.Refused || !breach.Changes
		if len(tally.Samples) < samplesPerColumn {
			tally.Samples = append(tally.Samples, Sample{s.locate(ctx, batch, row), inspect.Show(s.Layout.Columns[i].Type, s.out[i], row), breach.Reason})
		}
	}
	if tally.Count > 0 {
		s.Columns[i].Targets[target] = tally
	}
}
