package export_test

import (
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/drivertest"
)

func TestWhatAResumedRunSkips(t *testing.T) {
	addScript := func(job *export.Job) { job.Scripts = map[string]string{"a.sql": ""} }
	for name, c := range map[string]struct {
		change  func(*export.Job)
		skipped bool
	}{
		"the same job":      {change: func(*export.Job) {}, skipped: true},
		"the same run":      {change: func(job *export.Job) { job.RunID = "monday" }, skipped: true},
		"another script":    {change: addScript, skipped: true},
		"another run":       {change: func(job *export.Job) { job.RunID = "tuesday" }},
		"another filter":    {change: func(job *export.Job) { job.Where = "id > 0" }},
		"a higher min_rows": {change: func(job *export.Job) { job.MinRows = 21 }},
		"a run that has set out since": {change: func(job *export.Job) {
			if err := export.MarkOutdated(t.Context(), job.Folder); err != nil {
				t.Fatal(err)
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			first := newRows.Job(drivertest.NewFolder())
			first.RunID = "monday"
			id := run(t, first).ID
			retry := laterRows.Job(first.Folder)
			retry.Resume = true
			c.change(&retry)
			if result := run(t, retry); result.Skipped != c.skipped || (result.ID == id) != c.skipped {
				t.Errorf("skipped is %t, want %t; the ID is %s, and was %s", result.Skipped, c.skipped, result.ID, id)
			}
		})
	}
}

func TestWhatARunRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*export.Job)
		want   string
	}{
		"too few rows": {
			change: func(job *export.Job) { job.MinRows = 21 },
			want:   "it has 20 rows, and min_rows is 21",
		},
		"chunks of a file": {
			change: func(job *export.Job) { job.Chunking = &export.Chunking{Key: job.Layout.Source.Columns[:1]} },
			want:   "only a database's table can be read in chunks",
		},
	} {
		t.Run(name, func(t *testing.T) {
			job := newRows.Job(folderOf(t, oldRows))
			c.change(&job)
			if _, err := export.Run(t.Context(), job); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got the error %v, want %q", err, c.want)
			}
			expect(t, "after the refusal", job.Folder, "t map[old:30]")
		})
	}
}

func TestSameRowsAreKnownInAnyParts(t *testing.T) {
	first := run(t, oldRows.Job(drivertest.NewFolder()))
	for name, c := range map[string]struct {
		rows drivertest.Rows
		same bool
	}{
		"the same rows": {rows: oldRows, same: true},
		"one more":      {rows: drivertest.Rows{Count: 31, Note: "old"}},
		"other ids":     {rows: drivertest.Rows{First: 1, Count: 30, Note: "old"}},
		"other text":    {rows: drivertest.Rows{Count: 30, Note: "olD"}},
	} {
		job := c.rows.Job(drivertest.NewFolder())
		job.PartSize = 0
		if got := run(t, job).HasSameRows(first.ID); got != c.same {
			t.Errorf("%s: HasSameRows is %t", name, got)
		}
	}
}

func TestOnlyARealLastSemicolonIsCut(t *testing.T) {
	for sql, want := range map[string]string{
		`SELECT 1; -- "done"`:   `SELECT 1`,
		`SELECT 1 AS "a;--b"`:   `SELECT 1 AS "a;--b"`,
		"SELECT 1 AS `a;--b`":   "SELECT 1 AS `a;--b`",
		`SELECT '"'; -- a mark`: `SELECT '"'`,
	} {
		if got := export.Statement(sql); got != want {
			t.Errorf("%s: got %s", sql, got)
		}
	}
}
