package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/filelock"
)

// Hold keeps the export that a folder has now from changing under a reader. On disk it makes hard links, and from
// a bucket a temporary copy. Where links cannot be made, it returns the folder itself, and the reader must call
// CheckNotReplaced.
func Hold(ctx context.Context, folder export.Folder) (export.Held, error) {
	onDisk, isLocal := folder.(local)
	if isLocal {
		held, err := holdIn(ctx, string(onDisk), folder, byLinking)
		if !errors.Is(err, errCannotHold) {
			return held, err
		}
		if _, err := os.Stat(onDisk.path("manifest.json")); err == nil {
			return export.Held{Folder: folder, Path: string(onDisk), Release: func() {}}, nil
		}
	}
	return holdIn(ctx, os.TempDir(), folder, byCopying)
}

// OnDisk returns a finished export's folder as a path, which is a temporary copy if it lies in a bucket.
//
// Deprecated: Use Hold, which also keeps an export on disk from being replaced while it is read.
func OnDisk(ctx context.Context, folder export.Folder) (copied export.Folder, remove func(), err error) {
	if _, inBucket := folder.(bucket); !inBucket {
		return folder, func() {}, nil
	}
	held, err := Hold(ctx, folder)
	if err != nil {
		return nil, func() {}, err
	}
	return local(held.Path), held.Release, nil
}

var errCannotHold = errors.New("cannot keep the export's files for reading")

// scratchPrefix starts the names of readers' folders. Each has a lock beside it for as long as its reader lives.
const scratchPrefix = ".typejig-reading-"

// fillVia returns the Folder through which a reader's own folder is filled.
type fillVia func(scratch) export.Folder

func byLinking(s scratch) export.Folder { return linked{s} }

func byCopying(s scratch) export.Folder { return s }

// holdIn puts a folder's export into a new folder under parent.
func holdIn(ctx context.Context, parent string, folder export.Folder, via fillVia) (export.Held, error) {
	sweep(parent)
	path := filepath.Join(parent, scratchPrefix+rand.Text())
	unlock, err := filelock.Wait(ctx, path+lockFile)
	if err != nil {
		return export.Held{}, fmt.Errorf("%w: %w", errCannotHold, err)
	}
	own := scratch{local: local(path), name: folder.String()}
	held := export.Held{Folder: own, Path: path, Release: func() { removeScratch(path, unlock) }}
	// In the temporary folder, no other user may see the rows.
	if err = os.Mkdir(path, 0o700); err != nil {
		err = fmt.Errorf("%w: %w", errCannotHold, err)
	} else {
		err = export.Copy(ctx, folder, via(own))
	}
	if err != nil {
		held.Release()
		return export.Held{}, err
	}
	return held, nil
}

// sweep removes the folders of readers that were killed.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent) // what cannot be swept does no harm
	for _, entry := range entries {
		name, isLock := strings.CutSuffix(entry.Name(), lockFile)
		if !isLock || !strings.HasPrefix(name, scratchPrefix) {
			continue
		}
		if unlock, err := filelock.Try(filepath.Join(parent, entry.Name())); err == nil {
			removeScratch(filepath.Join(parent, name), unlock)
		}
	}
}

func removeScratch(path string, unlock func() error) {
	_ = os.RemoveAll(path)
	_ = unlock()
}

// scratch is a reader's own folder. Its files need not outlive a crash, so they are not synced.
type scratch struct {
	local
	name string
}

func (s scratch) String() string { return s.name }

func (s scratch) Create(_ context.Context, name string) (io.WriteCloser, error) {
	file, err := s.create(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// linked is a scratch folder on the export's own file system.
type linked struct{ scratch }

func (l linked) Link(from export.Folder, fromPath, path string) error {
	source, err := filepath.EvalSymlinks(from.(local).path(fromPath))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(l.path(path)), 0o777)
	}
	if err == nil {
		err = os.Link(source, l.path(path))
	}
	if ignoreAbsence(err) != nil {
		return fmt.Errorf("%w: %w", errCannotHold, err)
	}
	return err
}
