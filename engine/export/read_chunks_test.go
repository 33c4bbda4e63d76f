package export_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/drivertest"
)

func TestChunksHoldEachRowOnce(t *testing.T) {
	for name, c := range map[string]struct {
		ids []int64
		// want has the rows of each chunk, of at most three.
		want []int
	}{
		"no rows":               {want: []int{0}},
		"one row":               {ids: []int64{7}, want: []int{1}},
		"dense keys":            {ids: idsUpTo(8), want: []int{3, 3, 2}},
		"a full last chunk":     {ids: idsUpTo(6), want: []int{3, 3, 0}},
		"negative keys":         {ids: []int64{-3, -2, -1, 0, 1}, want: []int{3, 2}},
		"a gap is passed over":  {ids: []int64{1, 2, 3, 4, 20, 21, 22, 23}, want: []int{3, 1, 3, 1}},
		"sparse keys are paged": {ids: []int64{1, 2, 1000, 9e18}, want: []int{3, 1}},
		"the widest span":       {ids: []int64{math.MinInt64, 0, 1, math.MaxInt64}, want: []int{3, 1}},
		"the greatest keys":     {ids: []int64{math.MaxInt64 - 1, math.MaxInt64}, want: []int{2}},
	} {
		for _, workers := range []int{1, 3} {
			t.Run(fmt.Sprintf("%s, %d workers", name, workers), func(t *testing.T) {
				db := &database{ids: c.ids}
				job := db.job(drivertest.NewFolder())
				job.Workers = workers
				job.Layout.Source.EstimatedRows = int64(len(c.ids))
				result := run(t, job)
				expectIDs(t, job.Folder, c.ids)
				if result.Mode != "chunked" || result.Snapshot || len(result.Parts) == 0 {
					t.Errorf("the manifest is %+v", result.Manifest)
				}
				if workers == 1 && !slices.Equal(db.reads, c.want) {
					t.Errorf("the chunks have %v rows, want %v", db.reads, c.want)
				}
			})
		}
	}
}

func TestWorkersShareASnapshot(t *testing.T) {
	db := &database{ids: idsUpTo(9)}
	job := db.job(drivertest.NewFolder())
	job.Chunking = nil
	job.Workers = 2
	job.Validate = true
	if result := run(t, job); !result.Snapshot || len(db.reads) != 2 {
		t.Errorf("snapshot is %t, after the reads %v", result.Snapshot, db.reads)
	}
	expectIDs(t, job.Folder, db.ids)
}

func TestASnapshotOfManyTablesNeedsASourceThatHasThem(t *testing.T) {
	_, err := export.TakeSnapshot(t.Context(), []export.Input{oldRows.Job(nil).Input})
	expectError(t, err, "cannot read several tables in one snapshot")
}
