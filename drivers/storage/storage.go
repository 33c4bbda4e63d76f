// Package storage keeps exports in folders, on disk or in a bucket.
package storage

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/serverurl"
)

// Root is the place under which each export has its folder.
type Root interface{ export.Root }

// Open returns the root at a path, or at an s3://, gs:// or azblob:// URL.
func Open(ctx context.Context, out string) (Root, error) {
	if serverurl.Scheme(out) == "" {
		return localRoot(out), nil
	}
	b, err := openBucket(ctx, out)
	if err != nil {
		return nil, err
	}
	return b, nil
}

type localRoot string

func (r localRoot) Folder(name string) export.Folder { return local(filepath.Join(string(r), name)) }

func (r localRoot) Folders(context.Context) (names []string, err error) {
	entries, err := os.ReadDir(string(r))
	for _, entry := range entries {
		if isFolder(filepath.Join(string(r), entry.Name())) && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, ignoreAbsence(err)
}

// ForceUnlock has nothing to do, because a lock on disk ends with its process.
func (localRoot) ForceUnlock(context.Context, string) error { return nil }

func (localRoot) Close() error { return nil }

// isFolder follows a link, as an export into it would.
func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
