// Package drivertest has the conformance suites that every driver must pass, and a Folder that can fail.
// It is for tests only.
package drivertest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/typejig/typejig/engine/export"
)

// ErrInjected is what a Folder fails with when it is told to.
var ErrInjected = errors.New("injected fault")

// Folder is an export.Folder in memory. As in a bucket, a file appears when it is closed, and a move is a copy
// and then a removal.
type Folder struct {
	// Before, if set, is called before each step, such as "remove manifest.json". Its error fails the step.
	Before func(step string) error

	store *store
}

type store struct {
	mu     sync.Mutex
	files  map[string][]byte
	locked bool
}

// NewFolder returns an empty folder.
func NewFolder() *Folder { return &Folder{store: &store{files: map[string][]byte{}}} }

// Watched returns the same folder, as a user with its own Before sees it.
func (f *Folder) Watched(before func(step string) error) *Folder {
	return &Folder{Before: before, store: f.store}
}

// Clone returns another folder with the same files.
func (f *Folder) Clone() *Folder { return &Folder{store: &store{files: f.Files()}} }

// Files returns the content of each file, by path.
func (f *Folder) Files() map[string][]byte {
	f.store.mu.Lock()
	defer f.store.mu.Unlock()
	return maps.Clone(f.store.files)
}

func (f *Folder) step(verb, path string, do func(*store) error) error {
	if f.Before != nil {
		if err := f.Before(verb + " " + path); err != nil {
			return err
		}
	}
	f.store.mu.Lock()
	defer f.store.mu.Unlock()
	return do(f.store)
}

func (s *store) read(path string) ([]byte, error) {
	content, exists := s.files[path]
	if !exists {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return content, nil
}

func (f *Folder) String() string { return "memory" }

// Lock is released even by a user whose steps all fail, as a crash releases a lock on disk.
func (f *Folder) Lock(context.Context) (func() error, error) {
	setLocked := func(locked bool) error {
		f.store.mu.Lock()
		defer f.store.mu.Unlock()
		if locked && f.store.locked {
			return errors.New("the folder is locked")
		}
		f.store.locked = locked
		return nil
	}
	return func() error { return setLocked(false) }, setLocked(true)
}

type newFile struct {
	bytes.Buffer
	folder *Folder
	path   string
}

func (n *newFile) Close() error {
	return n.folder.step("write", n.path, func(s *store) error {
		s.files[n.path] = n.Bytes()
		return nil
	})
}

// Create starts a file.
func (f *Folder) Create(_ context.Context, path string) (io.WriteCloser, error) {
	return &newFile{folder: f, path: path}, nil
}

type openFile struct{ *bytes.Reader }

func (openFile) Close() error { return nil }

// Open returns a file as it is now.
func (f *Folder) Open(_ context.Context, path string) (file export.File, err error) {
	err = f.step("open", path, func(s *store) error {
		content, err := s.read(path)
		file = openFile{bytes.NewReader(content)}
		return err
	})
	return file, err
}

// List returns the paths under a folder, in order.
func (f *Folder) List(_ context.Context, folder string) (paths []string, err error) {
	err = f.step("list", folder, func(s *store) error {
		for _, path := range slices.Sorted(maps.Keys(s.files)) {
			if strings.HasPrefix(path, folder+"/") {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths, err
}

// Move takes two steps.
func (f *Folder) Move(ctx context.Context, from, to string) error {
	err := f.step("copy", from, func(s *store) error {
		content, err := s.read(from)
		if err == nil {
			s.files[to] = content
		}
		return err
	})
	if err != nil {
		return err
	}
	return f.Remove(ctx, from)
}

// Remove deletes a file, if it is there.
func (f *Folder) Remove(_ context.Context, path string) error {
	return f.step("remove", path, func(s *store) error {
		delete(s.files, path)
		return nil
	})
}
