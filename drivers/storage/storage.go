// Package storage keeps exports in folders.
package storage

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/serverurl"
)

// Root is the place under which each export has its folder.
type Root struct{ path string }

// Open returns the root at a path.
func Open(_ context.Context, out string) (*Root, error) {
	if serverurl.Scheme(out) != "" {
		return nil, fmt.Errorf("cannot write to %s: out must be a folder; to load from a bucket, copy the folder there and give --location", serverurl.Redact(out))
	}
	return &Root{path: out}, nil
}

// Folder returns the folder of a name that export.FolderName has encoded.
func (r *Root) Folder(name string) export.Folder { return local(filepath.Join(r.path, name)) }

// Folders lists the names of the folders under the root.
func (r *Root) Folders(context.Context) (names []string, err error) {
	entries, err := os.ReadDir(r.path)
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, ignoreAbsence(err)
}
