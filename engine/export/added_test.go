package export_test

import (
	"errors"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/drivertest"
)

func TestAResumedRunKeepsItsStartAndItsID(t *testing.T) {
	folder := drivertest.NewFolder()
	stamped := func(db *database, id string, started int64) export.Job {
		job := db.job(folder)
		for _, value := range []schema.AddedValue{schema.RunID, schema.RunStartedAt, schema.SourceFile} {
			added := schema.Addition{Value: value}
			m := schema.Unchanged(added.Column(string(value)))
			m.Added = &added
			job.Layout.Columns = append(job.Layout.Columns, m)
		}
		job.Types.Columns = export.DescribeColumns(job.Layout, nil)
		job.DefaultRunID, job.StartedAt, job.Resume = id, time.UnixMicro(started), true
		return job
	}
	_, err := export.Run(t.Context(), stamped(&database{ids: idsUpTo(10), fault: failAt(3, errors.New("cut"))}, "a", 5))
	expectError(t, err, "cut")
	if result := run(t, stamped(&database{ids: idsUpTo(10)}, "b", 9)); result.Resumed != 6 {
		t.Fatalf("resumed after %d rows, want 6", result.Resumed)
	}
	finished, err := export.Open(t.Context(), folder, drivertest.Formats)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]int{}
	err = finished.Stream(t.Context(), func(batch []*vector.Vector) error {
		for row := range batch[0].Len() {
			got[fmt.Sprintf("%s %d %t", batch[2].At(row), batch[3].Ints[row], batch[4].Null[row])]++
		}
		return nil
	})
	if want := map[string]int{"a 5 true": 10}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
