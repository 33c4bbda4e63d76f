package export_test

import (
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/drivertest"
)

func TestValidationCountsTheSource(t *testing.T) {
	offBy := func(rows int64, err error) func() (int64, error) { return func() (int64, error) { return rows, err } }
	var written int64
	growing := func() (int64, error) {
		written++
		return written, nil
	}
	for name, c := range map[string]struct {
		full             bool
		miscount         func() (int64, error)
		refusal, warning string
	}{
		"a snapshot agrees":         {full: true},
		"chunks agree":              {},
		"a snapshot misses a row":   {full: true, miscount: offBy(1, nil), refusal: "the source counts 11"},
		"chunks miss a row":         {miscount: offBy(1, nil), refusal: "has 11 rows, but chunks by (id) find only 10"},
		"the table is being filled": {miscount: growing, warning: "chunks are not one snapshot"},
		"the count fails":           {miscount: offBy(0, drivertest.ErrInjected), warning: "could not be counted"},
		"the table has changed":     {miscount: offBy(0, export.ErrSourceChanged), refusal: "the source has changed"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := folderOf(t, oldRows)
			job := (&database{ids: idsUpTo(10), miscount: c.miscount}).job(folder)
			job.Validate = true
			if c.full {
				job.Chunking = nil
			}
			var warned string
			job.Warn = func(message string) { warned += message }
			result, err := export.Run(t.Context(), job)
			expectError(t, err, c.refusal)
			if err != nil {
				expect(t, "after the refusal", folder, "t map[old:30]")
				if _, kept := folder.Files()[checkpointFile]; kept {
					t.Error("a retry would resume with the same parts")
				}
				return
			}
			expectIDs(t, folder, idsUpTo(10))
			if result.CountUnconfirmed != (c.warning != "") || !strings.Contains(warned, c.warning) {
				t.Errorf("unconfirmed is %t, with the warning %q; want %q", result.CountUnconfirmed, warned, c.warning)
			}
		})
	}
}

func TestValidationRefusesPartsOfAnotherSchema(t *testing.T) {
	job := newRows.Job(folderOf(t, oldRows))
	job.Validate = true
	job.Format.Describe = func(export.File) ([]schema.Column, int64, error) {
		return job.Layout.Source.Columns[:1], 10, nil
	}
	_, err := export.Run(t.Context(), job)
	expectError(t, err, "does not have the manifest's schema")
	expect(t, "after the refusal", job.Folder, "t map[old:30]")
}

func TestASkippedExportIsValidatedToo(t *testing.T) {
	folder := folderOf(t, oldRows)
	job := oldRows.Job(folder)
	job.Resume = true
	job.Validate = true
	if !run(t, job).Skipped {
		t.Error("a sound export was written again")
	}
	edit("data/part-00002.parquet", "PAR1", "PAR2")(t, folder)
	_, err := export.Run(t.Context(), job)
	expectError(t, err, "part-00002.parquet is damaged")
}
