package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/typejig/typejig/engine/export"
)

const lockFile = ".lock"

// local is a folder of the file system.
type local string

func (l local) String() string { return string(l) }

func (l local) path(name string) string { return filepath.Join(string(l), filepath.FromSlash(name)) }

// Lock uses the operating system's lock, which a crash releases.
func (l local) Lock(context.Context) (func() error, error) {
	path := l.path(lockFile)
	if err := os.MkdirAll(string(l), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked || !isStillAt(lock, path) {
		return nil, errors.Join(fmt.Errorf("another typejig is using %s: wait for it to finish", l), lock.Close())
	}
	return func() error {
		// Empty folders go too, so that a failed first run leaves nothing behind.
		for _, leftover := range []string{".staging/" + export.DataFolder, ".staging", lockFile, "."} {
			_ = os.Remove(l.path(leftover))
		}
		return lock.Close()
	}, nil
}

// isStillAt guards against having locked a file that its last holder has just removed.
func isStillAt(lock *flock.Flock, path string) bool {
	held, heldErr := lock.Stat()
	current, currentErr := os.Stat(path)
	return heldErr == nil && currentErr == nil && os.SameFile(held, current)
}

type durableFile struct{ *os.File }

func (f durableFile) Close() error {
	return errors.Join(f.Sync(), f.File.Close(), syncFolder(filepath.Dir(f.Name())))
}

// syncFolder makes the names in a folder durable. Windows has no such call.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

func (l local) Create(_ context.Context, name string) (io.WriteCloser, error) {
	if err := os.MkdirAll(filepath.Dir(l.path(name)), 0o777); err != nil {
		return nil, err
	}
	file, err := os.Create(l.path(name))
	if err != nil {
		return nil, err
	}
	return durableFile{file}, nil
}

func (l local) Open(_ context.Context, name string) (export.File, error) {
	file, err := os.Open(l.path(name))
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (l local) List(_ context.Context, folder string) (paths []string, err error) {
	err = fs.WalkDir(os.DirFS(string(l)), folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	return paths, ignoreAbsence(err)
}

func (l local) Move(_ context.Context, from, to string) error {
	folder := filepath.Dir(l.path(to))
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if err := os.Rename(l.path(from), l.path(to)); err != nil {
		return err
	}
	return syncFolder(folder)
}

func (l local) Remove(_ context.Context, name string) error {
	return ignoreAbsence(os.Remove(l.path(name)))
}

func ignoreAbsence(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
