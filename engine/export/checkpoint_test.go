package export_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/drivertest"
)

const checkpointFile = ".staging/checkpoint.json"

// interrupted returns the retry of an export of ten rows that failed in its third chunk, with six rows durable.
func interrupted(t *testing.T, cause error) (export.Job, *drivertest.Folder) {
	folder := drivertest.NewFolder()
	failing := &database{ids: idsUpTo(10), fault: failAt(3, cause)}
	_, err := export.Run(t.Context(), failing.job(folder))
	expectError(t, err, cause.Error())
	retry := (&database{ids: idsUpTo(10)}).job(folder)
	retry.Resume = true
	return retry, folder
}

func TestResuming(t *testing.T) {
	trimNotes := func(j *export.Job) { j.Layout.Columns[1].Conversion.Trim = true }
	const changed = "have changed since the checkpoint"
	for name, c := range map[string]struct {
		change  func(*export.Job)
		resumed int64
		refusal string
	}{
		"the same job":     {change: func(*export.Job) {}, resumed: 6},
		"other chunks":     {change: func(j *export.Job) { j.Chunking.Rows = 1 }, resumed: 6},
		"more workers":     {change: func(j *export.Job) { j.Workers = 3 }, resumed: 6},
		"without --resume": {change: func(j *export.Job) { j.Resume = false }},
		"another run":      {change: func(j *export.Job) { j.RunID = "tuesday" }},
		"a later run":      {change: func(j *export.Job) { _ = export.MarkOutdated(t.Context(), j.Folder) }},
		"another source":   {change: func(j *export.Job) { j.Source = "replica" }, refusal: changed},
		"another filter":   {change: func(j *export.Job) { j.Where = "id > 2" }, refusal: changed},
		"another key":      {change: func(j *export.Job) { j.Chunking.Key[0].Name = "note" }, refusal: changed},
		"another order":    {change: func(j *export.Job) { j.Chunking.Key[0].Collation = "de" }, refusal: changed},
		"another name":     {change: func(j *export.Job) { j.Layout.Columns[1].Name = "n" }, refusal: changed},
		"a conversion":     {change: trimNotes, refusal: changed},
		"another mode":     {change: func(j *export.Job) { j.Chunking = nil }, refusal: changed},
	} {
		t.Run(name, func(t *testing.T) {
			retry, folder := interrupted(t, drivertest.ErrInjected)
			c.change(&retry)
			result, err := export.Run(t.Context(), retry)
			expectError(t, err, c.refusal)
			if err != nil {
				return
			}
			expectIDs(t, folder, idsUpTo(10))
			if result.Resumed != c.resumed {
				t.Errorf("%d rows were resumed, want %d", result.Resumed, c.resumed)
			}
			whole := run(t, (&database{ids: idsUpTo(10)}).job(drivertest.NewFolder()))
			if !result.HasSameRows(whole.ID) {
				t.Error("the digest is not that of an export in one go")
			}
		})
	}
}

func TestADamagedCheckpointIsNotResumed(t *testing.T) {
	for name, c := range map[string]struct {
		damage func(*testing.T, *drivertest.Folder)
		want   string
	}{
		"a changed part":  {edit(".staging/data/part-00001.parquet", "PAR1", "PAR2"), "size or checksum"},
		"broken JSON":     {edit(checkpointFile, "{", ""), "is damaged"},
		"a later version": {edit(checkpointFile, `"version":1`, `"version":2`), "upgrade typejig"},
		"a path outside":  {edit(checkpointFile, `"path":"data/`, `"path":"../`), "is damaged"},
		"a null chunk":    {edit(checkpointFile, `"chunks":[`, `"chunks":[null,`), "is damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			retry, folder := interrupted(t, drivertest.ErrInjected)
			c.damage(t, folder)
			_, err := export.Run(t.Context(), retry)
			expectError(t, err, c.want)
		})
	}
}

func TestAChangedSourceDropsTheCheckpoint(t *testing.T) {
	if _, folder := interrupted(t, export.ErrSourceChanged); len(folder.Files()) > 0 {
		t.Errorf("%d files are left", len(folder.Files()))
	}
}

func TestAChunkedExportResumesAfterAFaultAtAnyStep(t *testing.T) {
	job := (&database{ids: idsUpTo(10)}).job(nil)
	eachFault(t, drivertest.NewFolder(), job, func(when string, left *drivertest.Folder, _ error) {
		t.Run(when, func(t *testing.T) {
			retry := job
			retry.Folder = left
			retry.Resume = true
			run(t, retry)
			expectIDs(t, left, idsUpTo(10))
		})
	})
}

func TestRetries(t *testing.T) {
	lost := export.TransientError{Err: drivertest.ErrInjected}
	silent := export.TransientError{Err: export.ErrSilent}
	always := func(err error) func(int) error { return func(int) error { return err } }
	everyOther := func(read int) error { return failAt(0, lost)(read % 2) }
	for name, c := range map[string]struct {
		fault         func(int) error
		full, givesUp bool
		retries       int
	}{
		"a lost chunk":             {fault: failAt(2, lost), retries: 1},
		"a lost snapshot":          {fault: failAt(1, lost), full: true, retries: 1},
		"progress renews patience": {fault: everyOther, retries: 13}, // each of 14 chunks but the first
		"a server that stays away": {fault: always(lost), retries: 10, givesUp: true},
		"a silent server":          {fault: always(silent), retries: 2, givesUp: true},
		"a lasting fault":          {fault: always(drivertest.ErrInjected), givesUp: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { // whose clock skips the delays
				job := (&database{ids: idsUpTo(40), fault: c.fault}).job(drivertest.NewFolder())
				if c.full {
					job.Chunking = nil
				}
				var retries int
				var reported int64
				job.Warn = func(string) { retries++ }
				job.Progress = func(rows int64) { reported += rows }
				_, err := export.Run(t.Context(), job)
				if (err != nil) != c.givesUp || retries != c.retries {
					t.Fatalf("got the error %v after %d retries, want %d", err, retries, c.retries)
				}
				if err != nil {
					return
				}
				expectIDs(t, job.Folder, idsUpTo(40))
				if reported != 40 {
					t.Errorf("progress adds up to %d rows", reported)
				}
			})
		})
	}
}

// Manifests and checkpoints store this hash, so what is hashed must stay as it is.
func TestThePlanKeepsItsBytes(t *testing.T) {
	const facts = `["rows","shop","t","q","id \u003e 0",{"file_format":"parquet","compression":"snappy"},["id",""],[
{"Source":"id","Native":"int8","Name":"key","Type":"int64","Nullable":false,"Conversion":{},"Members":null},
{"Source":"note","Native":"","Name":"note","Type":"string","Nullable":true,"Conversion":{"on_misfit":"fail"},
"Members":null}]%s]`
	for encoding, ending := range map[string]string{"": "", "latin1": `,"latin1"`} {
		job := (&database{}).job(drivertest.NewFolder())
		job.Layout.Source.Schema = "shop"
		job.Query = "q"
		job.Where = "id > 0"
		job.TextEncoding = encoding
		job.Layout.Columns[0].Name = "key"
		job.Layout.Columns[0].Source.Native = "int8"
		job.Layout.Columns[1].Conversion.OnMisfit = schema.Fail
		want := sha256.Sum256(fmt.Appendf(nil, strings.ReplaceAll(facts, "\n", ""), ending))
		if got := run(t, job).Plan; got != fmt.Sprintf("%x", want) {
			t.Errorf("with the encoding %q, the plan is %s, want %x", encoding, got, want)
		}
	}
}
