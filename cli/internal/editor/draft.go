package editor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
	"github.com/typejig/typejig/internal/yamlfile"
)

// draft has the files that a request edits, by their keys in its edits.
type draft map[string]*draftFile

type draftFile struct {
	path string
	// saved is nil for a file that is not on disk.
	saved, edited []byte
	// trouble says why the edits are of no use, so that the file counts as it is saved.
	trouble error
	// isWritten is set once saved has the edits.
	isWritten bool
}

var errChangedOnDisk = errors.New("has changed on disk, so these edits to it were not saved")

// draftOf applies a request's edits.
func (w *workspace) draftOf(ctx context.Context, req request) (draft, error) {
	if err := w.refresh(ctx, req.Reload); err != nil {
		return nil, err
	}
	d := draft{}
	for _, name := range slices.Sorted(maps.Keys(req.Edits)) {
		file := &draftFile{}
		file.trouble = w.edit(file, name, req.Edits[name])
		if file.trouble != nil && !req.ByFile {
			return nil, file.trouble
		}
		d[name] = file
	}
	return d, nil
}

func (w *workspace) edit(file *draftFile, name string, e edits) (err error) {
	if file.path, err = w.pathOf(name); err != nil {
		return err
	}
	if !w.writable(file.path) {
		return fmt.Errorf("%s lies outside the project, so the editor does not write it; "+
			"it keeps profiles in a folder of profile_paths that lies inside", file.path)
	}
	if file.saved, err = readAsOf(file.path, e.Version); err != nil {
		return err
	}
	content := file.saved
	if content == nil {
		content = []byte(e.From)
	}
	if name == projectFile {
		if err := admit(e.Ops, content); err != nil {
			return err
		}
	}
	if file.edited, err = yamledit.Apply(content, e.Ops); err != nil {
		return fmt.Errorf("%s: %w", file.path, err)
	}
	return nil
}

// readAsOf returns a file's content, or nil if there is none. It also fails if that is of another version.
func readAsOf(path, version string) ([]byte, error) {
	content, err := yamlfile.ReadPath(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if versionOf(content) != version {
		return content, fmt.Errorf("%s %w", path, errChangedOnDisk)
	}
	return content, nil
}

func (f *draftFile) isPending() bool { return f.trouble == nil && !f.isWritten }

// pending returns the content of the files that could be saved, by path.
func (d draft) pending() map[string][]byte {
	files := map[string][]byte{}
	for _, file := range d {
		if file.isPending() {
			files[file.path] = file.edited
		}
	}
	return files
}
