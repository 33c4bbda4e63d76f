package storage_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/typejig/typejig/drivers/storage"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/drivertest"
)

var (
	oldRows = drivertest.Rows{Count: 30, Note: "old"}
	newRows = drivertest.Rows{Count: 20, Note: "new"}
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// exportTo writes oldRows to the folder at a path.
func exportTo(t *testing.T, path string) export.Folder {
	folder := must(storage.Open(t.Context(), filepath.Dir(path))).Folder(filepath.Base(path))
	must(export.Run(t.Context(), oldRows.Job(folder)))
	return folder
}

// hold returns a held export, and its manifests.
func hold(t *testing.T, folder export.Folder) (export.Held, *export.Finished) {
	held := must(storage.Hold(t.Context(), folder))
	return held, must(export.Open(t.Context(), held.Folder, drivertest.Formats))
}

// expectOldRows reads an export, and calls meanwhile, if set, after its first rows.
func expectOldRows(t *testing.T, finished *export.Finished, meanwhile func()) {
	t.Helper()
	var notes []byte
	err := finished.Stream(t.Context(), func(batch []*vector.Vector) error {
		if notes == nil && meanwhile != nil {
			meanwhile()
		}
		notes = append(notes, batch[1].Bytes...)
		return nil
	})
	err = errors.Join(err, finished.Verify(t.Context()), finished.CheckNotReplaced(t.Context()))
	if err != nil || string(notes) != strings.Repeat("old", 30) {
		t.Errorf("got the notes %q and the error %v", notes, err)
	}
}

// expectEntries checks that a folder holds an export's own files, and beside them just these.
func expectEntries(t *testing.T, path string, others ...string) {
	t.Helper()
	var got []string
	for _, entry := range must(os.ReadDir(path)) {
		got = append(got, entry.Name())
	}
	if want := append(others, "data", "manifest.json", "type_manifest.json"); !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestAHeldExportOutlivesItsReplacement(t *testing.T) {
	path := t.TempDir()
	folder := exportTo(t, path)
	held, finished := hold(t, folder)
	const part = "data/part-00000.parquet"
	if !os.SameFile(must(os.Stat(filepath.Join(path, part))), must(os.Stat(filepath.Join(held.Path, part)))) {
		t.Error("the part was copied, not linked")
	}
	if held.Folder.String() != path {
		t.Errorf("messages would name %s, not the export's own folder", held.Folder)
	}
	expectOldRows(t, finished, func() { must(export.Run(t.Context(), newRows.Job(folder))) })
	held.Release()
	expectEntries(t, path)
}

func TestOnlyWhatAKilledReaderLeftIsSwept(t *testing.T) {
	path := t.TempDir()
	folder := exportTo(t, path)
	living, finished := hold(t, folder)
	// A killed reader leaves its folder, and a lock file that no process holds.
	killed := filepath.Join(path, ".typejig-reading-KILLED")
	check(os.MkdirAll(filepath.Join(killed, "data"), 0o700))
	check(os.WriteFile(killed+".lock", nil, 0o600))
	check(os.WriteFile(filepath.Join(path, ".users-own.lock"), nil, 0o600))

	next, _ := hold(t, folder)
	next.Release()
	expectOldRows(t, finished, nil)
	living.Release()
	expectEntries(t, path, ".users-own.lock")
}

// crampedPath returns a path so long that an export's files fit under it, but a reader's own folder does not.
// Unlike a folder without the right to write, that also stops root.
func crampedPath(t *testing.T) string {
	if runtime.GOOS == "windows" {
		t.Skip("paths have no such limit")
	}
	const step = "/1234567"
	path := must(filepath.EvalSymlinks(t.TempDir()))
	for os.Mkdir(path+step, 0o700) == nil {
		path += step
	}
	path = strings.TrimSuffix(path, strings.Repeat(step, 5)) // which leaves room for 40 to 47 bytes
	check(os.RemoveAll(path + step))
	return path
}

func TestWithoutLinksAnExportIsReadInPlace(t *testing.T) {
	path := crampedPath(t)
	folder := exportTo(t, path)
	held, finished := hold(t, folder)
	if held.Path != path {
		t.Fatalf("the files are in %s", strings.TrimPrefix(held.Path, path))
	}
	expectOldRows(t, finished, nil)
	held.Release()
	expectEntries(t, path)

	must(export.Run(t.Context(), newRows.Job(folder)))
	if finished.CheckNotReplaced(t.Context()) == nil {
		t.Error("the replacement went unnoticed")
	}
}

func TestWithoutLinksAHalfPromotedExportIsCopied(t *testing.T) {
	path := crampedPath(t)
	folder := exportTo(t, path)
	check(folder.Move(t.Context(), "manifest.json", ".staging/manifest.json"))
	check(folder.Move(t.Context(), "data/part-00002.parquet", ".staging/data/part-00002.parquet"))
	t.Setenv("TMPDIR", t.TempDir())

	held, finished := hold(t, folder)
	expectOldRows(t, finished, nil)
	if mode := must(os.Stat(held.Path)).Mode().Perm(); mode != 0o700 {
		t.Errorf("the copy has the mode %v, so other users may read it", mode)
	}
	held.Release()
	if left := must(os.ReadDir(os.TempDir())); len(left) > 0 {
		t.Errorf("the temporary folder still holds %v", left)
	}
}

func TestAFolderWithNoExportCannotBeHeld(t *testing.T) {
	out := t.TempDir()
	_, err := storage.Hold(t.Context(), must(storage.Open(t.Context(), out)).Folder("absent"))
	if left := must(os.ReadDir(out)); !errors.Is(err, fs.ErrNotExist) || len(left) > 0 {
		t.Errorf("got the error %v, and %v was left", err, left)
	}
}

func TestASecondExportIntoOneFolderIsRefused(t *testing.T) {
	path := t.TempDir()
	folder := exportTo(t, path)
	release := must(folder.Lock(t.Context()))
	_, err := export.Run(t.Context(), newRows.Job(folder))
	if err == nil || !strings.Contains(err.Error(), "another typejig is using") {
		t.Errorf("got the error %v", err)
	}
	check(release())
	expectEntries(t, path)
}
