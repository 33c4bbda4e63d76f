package export_test

import (
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/drivertest"
)

// narrowJob exports the ids 1 to 140 as int8, which cannot hold the 13 from 128 on.
func narrowJob(policy schema.MisfitPolicy) export.Job {
	job := (&database{ids: idsUpTo(140)}).job(drivertest.NewFolder())
	job.Chunking.Rows = 10
	id := &job.Layout.Columns[0]
	id.Type = schema.Type{Kind: schema.Int8}
	id.Nullable = true
	id.Conversion.OnMisfit = policy
	return job
}

func TestInspectCountsMisfits(t *testing.T) {
	for name, c := range map[string]struct {
		policy                schema.MisfitPolicy
		sample, rows, misfits int64
		sampled, refused      bool
	}{
		"an export would fail":     {rows: 140, misfits: 13, refused: true},
		"an export would go on":    {policy: schema.SetNull, rows: 140, misfits: 13},
		"a sample before them":     {sample: 127, rows: 127, sampled: true},
		"a sample with the first":  {sample: 128, rows: 128, misfits: 1, sampled: true, refused: true},
		"a sample of all the rows": {sample: 140, rows: 140, misfits: 13, refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			survey, err := export.Inspect(t.Context(), narrowJob(c.policy).Input, nil, c.sample)
			expectError(t, err, "")
			found := survey.Columns[0].Misfits
			if survey.Rows != c.rows || survey.Sampled != c.sampled {
				t.Errorf("%d rows were read, and sampled is %t", survey.Rows, survey.Sampled)
			}
			samples := int(min(c.misfits, 5))
			if found.Count != c.misfits || found.Refused != c.refused || len(found.Samples) != samples {
				t.Fatalf("the misfits are %+v", found)
			}
			if c.misfits > 0 && found.Samples[0].Row != "row id=128" {
				t.Errorf("the first misfit is in %s", found.Samples[0].Row)
			}
		})
	}
}

func TestInspectFindsWhatATargetCannotHold(t *testing.T) {
	input := drivertest.Rows{Count: 12, Note: "a\x00b"}.Job(nil).Input
	var plans []*dialect.Plan
	for _, name := range []string{"duckdb", "postgres"} {
		d, err := dialect.Builtin(name)
		expectError(t, err, "")
		plan, err := d.Plan(dialect.Table{Name: "t", Layout: input.Layout})
		expectError(t, err, "")
		plans = append(plans, plan)
	}
	survey, err := export.Inspect(t.Context(), input, plans, 0)
	expectError(t, err, "")
	targets := survey.Columns[1].Targets
	found := targets["postgres"]
	if len(targets) != 1 || found.Count != 12 || !found.Refused {
		t.Fatalf("got %+v, want that PostgreSQL alone refuses all 12", targets)
	}
	if first := found.Samples[0]; first.Row != "row 1" || !strings.Contains(first.Reason, "NUL") {
		t.Errorf("the first sample is %+v", first)
	}
}

func TestAnExportFailsOnAMisfitOrCountsIt(t *testing.T) {
	_, err := export.Run(t.Context(), narrowJob(schema.Fail))
	expectError(t, err, "row id=128")

	misfits := run(t, narrowJob(schema.SetNull)).Misfits // they lie in two parts
	if len(misfits) != 1 || misfits[0].Column != "id" || misfits[0].Count != 13 || len(misfits[0].Samples) != 5 {
		t.Errorf("the misfits are %+v", misfits)
	}
}
