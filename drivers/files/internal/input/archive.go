package input

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/typejig/typejig/internal/suggest"
)

// reopened reads a file that is open only for each read, so that any number of archives may wait their turn.
type reopened string

func (r reopened) ReadAt(into []byte, offset int64) (int, error) {
	file, err := os.Open(string(r))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(into, offset)
}

// Archive opens a zip archive or a workbook. The sizes that it states bind its members, so they are judged here.
func (in *Input) Archive() (*zip.Reader, error) {
	info, err := os.Stat(in.path)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(reopened(in.path), info.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no member's name becomes a path
		return nil, fmt.Errorf("it starts as a zip archive or a workbook, but is cut off or damaged: %w", err)
	}
	room := uint64(expansionLimit(info.Size()))
	for _, member := range archive.File {
		if member.UncompressedSize64 > room {
			return nil, errExpands
		}
		room -= member.UncompressedSize64
	}
	return archive, nil
}

// members returns the files of an archive that a glob matches, in the order of their names.
func (in *Input) members(archive *zip.Reader, glob string) (members []*Input, err error) {
	files := slices.DeleteFunc(slices.Clone(archive.File), isClutter)
	slices.SortStableFunc(files, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
		if !matches(glob, file.Name) {
			continue
		}
		const encryptedFlag = 1
		if file.Flags&encryptedFlag != 0 {
			return nil, fmt.Errorf("its member %s is encrypted: unpack it first", file.Name)
		}
		if file.Method != zip.Store && file.Method != zip.Deflate {
			return nil, fmt.Errorf("its member %s is packed by another method than deflate: unpack it first", file.Name)
		}
		share := freeExpansion/int64(len(files)) + maxExpansion*int64(file.CompressedSize64)
		open := func(context.Context) (io.ReadCloser, error) { return file.Open() }
		members = append(members, &Input{
			Name: in.Name + "/" + file.Name, packed: packed{open: open, mayExpandTo: share, user: in.user},
		})
	}
	switch {
	case len(files) == 0:
		return nil, errors.New("the archive holds no file")
	case len(members) == 0:
		return nil, fmt.Errorf("no member matches %q: %s", glob, suggest.Hint(glob, names))
	}
	return members, nil
}

// isClutter reports whether a member is a folder, or what a desktop leaves in one.
func isClutter(file *zip.File) bool {
	name := path.Base(file.Name)
	isOfDesktop := strings.HasPrefix(file.Name, "__MACOSX/") || name == ".DS_Store" || name == "Thumbs.db"
	return isOfDesktop || file.FileInfo().IsDir()
}

// matches lets a glob without a slash find a member in any folder.
func matches(glob, name string) bool {
	name = strings.ReplaceAll(name, `\`, "/") // as some Windows programs write it
	if !strings.Contains(glob, "/") {
		name = path.Base(name)
	}
	return glob == "" || glob == name || doublestar.MatchUnvalidated(glob, name)
}
