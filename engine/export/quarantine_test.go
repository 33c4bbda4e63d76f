package export_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/drivertest"
)

// Of these, the ids past 127 do not fit an int8. One chunk has no other.
var (
	fitting    = []int64{122, 123, 124, 125, 126, 127}
	notFitting = []int64{-300, 128, 129, 130, 131, 132}
	allIDs     = slices.Sorted(slices.Values(slices.Concat(fitting, notFitting)))
)

func quarantining(db *database, folder export.Folder) export.Job {
	job := db.job(folder)
	job.Layout.Columns[0].Type.Kind = schema.Int8
	job.Layout.Columns[0].Conversion.OnMisfit = schema.Quarantine
	job.Types.Columns = export.DescribeColumns(job.Layout, nil)
	job.MaxQuarantined.Percent = 50
	return job
}

// expectConserved checks that each row is in the parts or in the quarantine, once, and is counted there.
func expectConserved(t *testing.T, folder *drivertest.Folder, result export.Result) {
	t.Helper()
	expectIDs(t, folder, fitting)
	var ids []int64
	for line := range bytes.Lines(folder.Files()[export.QuarantineFile]) {
		var entry struct {
			Column   string
			Key, Row struct{ ID int64 }
		}
		if err := json.Unmarshal(line, &entry); err != nil || entry.Column != "id" {
			t.Fatalf("%s: %v", line, err)
		}
		ids = append(ids, entry.Row.ID)
	}
	if slices.Sort(ids); !slices.Equal(ids, notFitting) {
		t.Errorf("the quarantine has %v, want %v", ids, notFitting)
	}
	if result.Rows != 6 || result.Quarantined != 6 || result.Whole {
		t.Errorf("the manifest has %d rows and %d quarantined, and whole: %t",
			result.Rows, result.Quarantined, result.Whole)
	}
}

func TestQuarantineConservesRows(t *testing.T) {
	lost := export.TransientError{Err: drivertest.ErrInjected}
	for name, change := range map[string]func(*export.Job){
		"in chunks":           func(*export.Job) {},
		"on workers":          func(j *export.Job) { j.Workers = 3 },
		"in one snapshot":     func(j *export.Job) { j.Chunking = nil },
		"in slices":           func(j *export.Job) { j.Chunking, j.Workers = nil, 2 },
		"with a chunk redone": func(j *export.Job) { j.Reader.(*database).fault = failAt(3, lost) },
	} {
		t.Run(name, func(t *testing.T) {
			folder := drivertest.NewFolder()
			job := quarantining(&database{ids: allIDs}, folder)
			job.Validate = true
			change(&job)
			expectConserved(t, folder, run(t, job))
		})
	}
}

func TestQuarantineResumesAfterAFaultAtAnyStep(t *testing.T) {
	job := quarantining(&database{ids: allIDs}, nil)
	eachFault(t, drivertest.NewFolder(), job, func(when string, left *drivertest.Folder, _ error) {
		t.Run(when, func(t *testing.T) {
			retry := job
			retry.Folder, retry.Resume = left, true
			expectConserved(t, left, run(t, retry))
		})
	})
}

func TestAnExportPastItsLimitReplacesNothing(t *testing.T) {
	for want, limit := range map[string]export.QuarantineLimit{
		"6 of 12 rows would be quarantined": {Percent: 49},
		"max_quarantined is 5":              {Rows: new(int64(5))},
	} {
		folder := folderOf(t, oldRows)
		job := quarantining(&database{ids: allIDs}, folder)
		job.MaxQuarantined = limit
		_, err := export.Run(t.Context(), job)
		expectError(t, err, want)
		expect(t, want, folder, "t map[old:30]")
	}
}

func TestACleanExportRemovesTheLastQuarantine(t *testing.T) {
	folder := drivertest.NewFolder()
	run(t, quarantining(&database{ids: allIDs}, folder))
	run(t, quarantining(&database{ids: fitting}, folder))
	if text, isLeft := folder.Files()[export.QuarantineFile]; isLeft {
		t.Errorf("it still holds %s", text)
	}
}

func TestQuarantineLimit(t *testing.T) {
	for name, c := range map[string]struct {
		limit      export.QuarantineLimit
		read, most int64
	}{
		"one row in any case": {read: 3, most: 1},
		"1% by default":       {read: 299, most: 2},
		"an inexact float":    {limit: export.QuarantineLimit{Percent: 0.7}, read: 1000, most: 7},
		"none":                {limit: export.QuarantineLimit{Rows: new(int64(0))}, read: 1000},
	} {
		if !c.limit.Allows(c.most, c.read-c.most) || c.limit.Allows(c.most+1, c.read-c.most-1) {
			t.Errorf("%s: want at most %d of %d", name, c.most, c.read)
		}
	}
}
