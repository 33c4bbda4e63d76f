package export

import (
	"context"
	"io"
)

// Root is the place under which each export has its folder.
type Root interface {
	// Folder returns the folder of a name that FolderName has encoded.
	Folder(name string) Folder
	// Folders lists the names of the folders.
	Folders(ctx context.Context) ([]string, error)
	// ForceUnlock clears the lock that a crashed run has left on a folder.
	ForceUnlock(ctx context.Context, name string) error
	io.Closer
}

// Held is one generation of an export, on disk, for a reader's own use.
type Held struct {
	// Folder goes by the name of the export's own folder, and Path is where its files lie.
	Folder Folder
	Path   string
	// Release removes the files, if they are the reader's own.
	Release func()
}
