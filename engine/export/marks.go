package export

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"slices"
)

// Marks are small files beside an export that say what has happened since it was written.
const (
	// outdatedMark holds the ID of the last run that set out to replace the export, and has yet to do so.
	outdatedMark = ".outdated"
	// goneMark says that the source no longer has the export's table or file.
	goneMark = ".gone"
)

// MarkOutdated keeps a resumed run from taking what the folder holds now, finished or not, for its own work.
// A run of many exports marks them all before it reaches a source.
func MarkOutdated(ctx context.Context, folder Folder) error {
	if watched, ok := folder.(interface{ Busy() bool }); ok && watched.Busy() {
		return nil // the run that holds the lock is not an earlier one
	}
	return markOutdated(ctx, folder, rand.Text())
}

func markOutdated(ctx context.Context, folder Folder, run string) error {
	holdsWork := slices.ContainsFunc([]string{manifestFile, pendingManifest, checkpointFile}, func(path string) bool {
		return exists(ctx, folder, path)
	})
	if !holdsWork {
		return nil
	}
	return writeFile(ctx, folder, outdatedMark, []byte(run))
}

// isSuperseded reports whether a run other than the given one has since set out to replace the export.
func isSuperseded(ctx context.Context, folder Folder, run string) (bool, error) {
	latest, err := readFile(ctx, folder, outdatedMark)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return string(latest) != run, err
}

// clearMarks removes the marks that the export of a run settles.
func clearMarks(ctx context.Context, folder Folder, run string) error {
	if superseded, err := isSuperseded(ctx, folder, run); superseded || err != nil {
		return err
	}
	if err := folder.Remove(ctx, goneMark); err != nil {
		return err
	}
	return folder.Remove(ctx, outdatedMark)
}

// MarkGone notes that the source no longer has the table or file that the folder's export came from.
// The next export into the folder removes the mark.
func MarkGone(ctx context.Context, folder Folder) error {
	if err := MarkOutdated(ctx, folder); err != nil {
		return err
	}
	return writeFile(ctx, folder, goneMark, nil)
}

// exists errs on the side of yes if the folder cannot tell.
func exists(ctx context.Context, folder Folder, path string) bool {
	file, err := folder.Open(ctx, path)
	if err == nil {
		_ = file.Close()
	}
	return !errors.Is(err, fs.ErrNotExist)
}
