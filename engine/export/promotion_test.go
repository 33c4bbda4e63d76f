package export_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/drivertest"
)

// The three exports differ in their number of parts, so that each leaves some of the last one's behind.
var (
	oldRows   = drivertest.Rows{Count: 30, Note: "old"}
	newRows   = drivertest.Rows{Count: 20, Note: "new"}
	laterRows = drivertest.Rows{Count: 40, Note: "later"}
)

func run(t *testing.T, job export.Job) export.Result {
	t.Helper()
	result, err := export.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func folderOf(t *testing.T, rows drivertest.Rows) *drivertest.Folder {
	folder := drivertest.NewFolder()
	run(t, rows.Job(folder))
	return folder
}

// contents reads an export in place, and returns its table and the rows of each note, as in "t map[old:30]".
func contents(t *testing.T, folder export.Folder) (string, error) {
	finished, err := export.Open(t.Context(), folder, drivertest.Formats)
	if err != nil {
		return "", err
	}
	notes := map[string]int{}
	err = errors.Join(finished.Verify(t.Context()), finished.Stream(t.Context(), func(batch []*vector.Vector) error {
		for row := range batch[1].Len() {
			notes[string(batch[1].At(row))]++
		}
		return nil
	}))
	return fmt.Sprint(finished.Types.TargetTable, " ", notes), err
}

// expect reads the folder as a load does.
func expect(t *testing.T, when string, folder export.Folder, states ...string) {
	t.Helper()
	copied := drivertest.NewFolder()
	err := export.Copy(t.Context(), folder, copied)
	var got string
	if err == nil {
		got, err = contents(t, copied)
	}
	if err != nil || !slices.Contains(states, got) {
		t.Fatalf("%s: a reader gets %q and the error %v, want one of %q", when, got, err, states)
	}
}

type faultCheck func(when string, left *drivertest.Folder, err error)

// eachFault runs a job on a copy of a folder once for each of its steps, failing that step and, in a crash, all
// later ones. Check gets the folder that is left.
func eachFault(t *testing.T, start *drivertest.Folder, job export.Job, check faultCheck) {
	for _, crash := range []bool{true, false} {
		for failing := 1; ; failing++ {
			folder, steps, when := start.Clone(), 0, ""
			job.Folder = folder.Watched(func(step string) error {
				if steps++; steps == failing {
					when = fmt.Sprintf("after a fault at %q (crash: %t)", step, crash)
				}
				if steps == failing || (crash && steps > failing) {
					return drivertest.ErrInjected
				}
				return nil
			})
			_, err := export.Run(t.Context(), job)
			if when == "" {
				break
			}
			check(when, folder, err)
		}
	}
}

func TestAFaultAtAnyStepLeavesOneWholeExport(t *testing.T) {
	const old, replaced = "t map[old:30]", "t map[new:20]"
	clean := slices.Sorted(maps.Keys(folderOf(t, newRows).Files()))
	faults := 0
	eachFault(t, folderOf(t, oldRows), newRows.Job(nil), func(when string, left *drivertest.Folder, err error) {
		faults++
		if err == nil {
			expect(t, when, left, replaced)
		}
		expect(t, when, left, old, replaced)
		// Other programs go by manifest.json alone.
		if _, complete := left.Files()["manifest.json"]; complete {
			if got, err := contents(t, left); err != nil || (got != old && got != replaced) {
				t.Fatalf("%s: manifest.json stands beside %q: %v", when, got, err)
			}
		}
		run(t, newRows.Job(left))
		expect(t, when+" and a new run", left, replaced)
		if got := slices.Sorted(maps.Keys(left.Files())); !slices.Equal(got, clean) {
			t.Fatalf("%s and a new run: the files are %q, want %q", when, got, clean)
		}
	})
	if faults < 50 {
		t.Errorf("only %d faults were tried", faults)
	}
}

func TestARetryNeverKeepsAnEarlierRunsRows(t *testing.T) {
	eachFault(t, folderOf(t, oldRows), newRows.Job(nil), func(when string, left *drivertest.Folder, _ error) {
		// The next night's run sets out, and fails before it reads a row.
		if err := export.MarkOutdated(t.Context(), left); err != nil {
			t.Fatal(err)
		}
		retry := laterRows.Job(left)
		retry.Resume = true
		run(t, retry)
		expect(t, when, left, "t map[later:40]")
	})
}

func TestAFaultWhileSettingsAreRefreshedKeepsTheRows(t *testing.T) {
	job := oldRows.Job(nil)
	job.Resume = true
	job.Types.TargetTable = "renamed"
	job.Scripts = map[string]string{"load.x.sql": "SELECT 1"}
	eachFault(t, folderOf(t, oldRows), job, func(when string, left *drivertest.Folder, _ error) {
		expect(t, when, left, "t map[old:30]", "renamed map[old:30]")
		job.Folder = left
		run(t, job)
		expect(t, when+" and a retry", left, "renamed map[old:30]")
		if script := string(left.Files()["load.x.sql"]); script != "SELECT 1" {
			t.Fatalf("%s and a retry: the script is %q", when, script)
		}
	})
}

// Each step of a reader meets each state that an export can leave, and a further export after that.
func TestAReaderSeesOneGeneration(t *testing.T) {
	eachFault(t, folderOf(t, oldRows), newRows.Job(nil), func(when string, left *drivertest.Folder, _ error) {
		if !strings.Contains(when, "crash: true") {
			return
		}
		for overtakenAt, reached := 1, true; reached; overtakenAt++ {
			folder, steps := left.Clone(), 0
			reached = false
			reader := folder.Watched(func(string) error {
				if steps++; steps == overtakenAt {
					reached = true
					run(t, laterRows.Job(folder))
				}
				return nil
			})
			expect(t, fmt.Sprintf("%s, overtaken at step %d", when, overtakenAt), reader,
				"t map[old:30]", "t map[new:20]", "t map[later:40]")
		}
	})
}

func TestAReaderInPlaceNoticesAReplacement(t *testing.T) {
	folder := folderOf(t, oldRows)
	finished, err := export.Open(t.Context(), folder, drivertest.Formats)
	if err != nil || finished.CheckNotReplaced(t.Context()) != nil {
		t.Fatal(err)
	}
	run(t, oldRows.Job(folder))
	if err := finished.CheckNotReplaced(t.Context()); err == nil {
		t.Error("the replacement went unnoticed")
	}
}
