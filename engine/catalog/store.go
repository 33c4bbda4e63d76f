package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/osfile"
)

// Store is a catalog's folder, with a file for each entry and a subfolder for each namespace.
// It reads each namespace once, and is not safe for concurrent use.
type Store struct {
	folder string
	read   map[string][]*Entry
}

// NewStore returns the catalog in a folder, which need not exist.
func NewStore(folder string) *Store { return &Store{folder: folder, read: map[string][]*Entry{}} }

func (s *Store) folderOf(namespace string) string {
	folder := s.folder
	for part := range strings.SplitSeq(namespace, "/") {
		folder = filepath.Join(folder, export.FolderName(part))
	}
	return folder
}

// Path returns the file of an entry.
func (s *Store) Path(e *Entry) string {
	return filepath.Join(s.folderOf(e.Namespace), export.FolderName(e.Name)+".json")
}

// Entries returns those of a namespace. It fails, naming the file, if one is damaged.
func (s *Store) Entries(namespace string) ([]*Entry, error) {
	entries, known := s.read[namespace]
	if known {
		return entries, nil
	}
	files, err := os.ReadDir(s.folderOf(namespace))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		if !isEntry(file) {
			continue
		}
		e, err := readEntry(filepath.Join(s.folderOf(namespace), file.Name()))
		if err != nil {
			return nil, err
		}
		e.Namespace = namespace
		entries = append(entries, e)
	}
	s.read[namespace] = entries
	return entries, nil
}

// Files returns the entries of every namespace, by their Path.
func (s *Store) Files() (map[string]*Entry, error) {
	entries := map[string]*Entry{}
	root := s.folder + string(filepath.Separator) // so that it may be a link
	return entries, filepath.WalkDir(root, func(path string, file fs.DirEntry, err error) error {
		if err == nil && isEntry(file) {
			entries[path], err = readEntry(path)
		}
		return err
	})
}

func isEntry(file fs.DirEntry) bool {
	return !file.IsDir() && filepath.Ext(file.Name()) == ".json" && !strings.HasPrefix(file.Name(), ".")
}

func readEntry(path string) (*Entry, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	e, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return e, nil
}

// Save writes an entry, and reports whether that has changed its file.
func (s *Store) Save(e *Entry) (changed bool, err error) {
	before, after, err := s.Rewrite(e)
	if err != nil || before == after {
		return false, err
	}
	delete(s.read, e.Namespace)
	return true, osfile.Replace(s.Path(e), after)
}

// Rewrite returns the text of an entry's file as it is, and as Save would leave it.
func (s *Store) Rewrite(e *Entry) (before, after string, err error) {
	stored, _ := os.ReadFile(s.Path(e))
	if e.lacksOnlyConstraints(stored) {
		return string(stored), string(stored), nil
	}
	data, err := e.Marshal()
	return string(stored), string(data), err
}

// lacksOnlyConstraints finds the entry's file as the first release wrote it. That stays as it is.
func (e *Entry) lacksOnlyConstraints(stored []byte) bool {
	bare := *e
	bare.Layout.Constraints = nil
	data, err := bare.Marshal()
	return err == nil && string(data) == string(stored)
}

// Remove deletes an entry's file.
func (s *Store) Remove(e *Entry) error {
	delete(s.read, e.Namespace)
	return os.Remove(s.Path(e))
}
