package export

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"unicode"
)

// Folder is where one export lives. Paths are relative to it, with slashes.
type Folder interface {
	// Lock keeps other runs out until release is called.
	Lock(ctx context.Context) (release func() error, err error)
	// Create starts a file, which is durable once it is closed.
	Create(ctx context.Context, path string) (io.WriteCloser, error)
	// Open wraps fs.ErrNotExist for a file that is not there.
	Open(ctx context.Context, path string) (File, error)
	// List returns the paths of all files under a folder, which need not exist.
	List(ctx context.Context, folder string) ([]string, error)
	// Move replaces to with from.
	Move(ctx context.Context, from, to string) error
	// Remove deletes a file, if it is there.
	Remove(ctx context.Context, path string) error
	// String returns the folder's path or URI.
	String() string
}

// BreakableLock is a Folder whose lock another run can take by force.
type BreakableLock interface {
	// CheckLock fails if the lock is no longer the one that Lock took.
	CheckLock(ctx context.Context) error
}

// File is a file of a Folder, open for reading.
type File interface {
	io.ReadSeekCloser
	io.ReaderAt
}

// maxFolderName is well under the 255 bytes that file systems allow.
const maxFolderName = 200

// FolderName encodes an export's name as one path segment with no glob
// characters. It escapes with ~, because % means something in a URI.
func FolderName(name string) string {
	var encoded strings.Builder
	for i, r := range name {
		innerDot := r == '.' && i > 0 && i < len(name)-1
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' || innerDot {
			encoded.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&encoded, "~%02X", b)
		}
	}
	if encoded.Len() <= maxFolderName {
		return encoded.String()
	}
	hash := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s~~%x", strings.ToValidUTF8(encoded.String()[:maxFolderName-18], ""), hash[:8])
}

// NameOfFolder undoes FolderName, unless that had to cut the name.
func NameOfFolder(folder string) string {
	if name, err := url.PathUnescape(strings.ReplaceAll(folder, "~", "%")); err == nil {
		return name
	}
	return folder
}

func readFile(ctx context.Context, folder Folder, path string) ([]byte, error) {
	file, err := folder.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func writeFile(ctx context.Context, folder Folder, path string, content []byte) error {
	file, err := folder.Create(ctx, path)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// replaceFile writes a file so that it is either whole or not there.
func replaceFile(ctx context.Context, folder Folder, path string, content []byte) error {
	if err := writeFile(ctx, folder, path+".new", content); err != nil {
		return err
	}
	return folder.Move(ctx, path+".new", path)
}

func marshal(value any) ([]byte, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return []byte(text.String()), err
}

// ErrUnreadable matches the error for a manifest that is there, but is damaged or of a later release.
var ErrUnreadable = errors.New("the manifest cannot be read")

type unreadable struct{ error }

func (unreadable) Is(target error) bool { return target == ErrUnreadable }

// readJSON reads one of our files, unless a later release wrote it.
func readJSON(ctx context.Context, folder Folder, path string, into any) error {
	content, err := readFile(ctx, folder, path)
	if err != nil {
		return err
	}
	var header struct{ Version int }
	if err = json.Unmarshal(content, &header); err == nil && header.Version > formatVersion {
		return unreadable{fmt.Errorf("%s/%s has version %d: upgrade typejig to read it", folder, path, header.Version)}
	}
	if err == nil && header.Version < 1 {
		err = errors.New("it has no version")
	}
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		return unreadable{fmt.Errorf("%s/%s is damaged (%w): remove the folder and export again", folder, path, err)}
	}
	return nil
}
