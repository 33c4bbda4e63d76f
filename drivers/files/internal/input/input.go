// Package input gives the bytes of a file as often as they are needed, wherever it lies and however it is packed
// or encoded. It fails if they are not the same each time.
package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding"

	"github.com/typejig/typejig/drivers/internal/window"
	"github.com/typejig/typejig/engine/schema"
)

// Input is one file of rows, which may be a member of an archive.
type Input struct {
	// Name is what the user called it, without secrets.
	Name string
	Kind schema.SourceKind
	// Encoding names the one that its text is read in.
	Encoding string
	// IsStream is set for standard input or a pipe, which could not be opened a second time.
	IsStream bool

	packed
	// decoding is nil for UTF-8.
	decoding encoding.Encoding
	sums     sums
}

// packed is a file's bytes as they are stored.
type packed struct {
	open func(ctx context.Context) (io.ReadCloser, error)
	// path is set if they are a whole file on disk. user is set if they are, or lie within, a file of the user's.
	path string
	user *usersFile
	// mayExpandTo, if set, is the most that they may be once they are decompressed.
	mayExpandTo int64
}

func onDisk(path string) packed {
	return packed{path: path, open: func(context.Context) (io.ReadCloser, error) { return os.Open(path) }}
}

// ReadText calls read with the file's text in UTF-8. What its encoding does not have comes as invalid bytes.
func (in *Input) ReadText(ctx context.Context, read func(*window.Window) error) error {
	content, err := in.decompressed(ctx)
	if err != nil {
		return in.Explain(err)
	}
	defer content.Close()
	text := in.sums.check(ctx, decode(content.Window, in.decoding))
	return in.Explain(read(window.New(text)))
}

// ReadFile calls read with a Parquet file.
func (in *Input) ReadFile(read func(*os.File) error) error {
	file, err := os.Open(in.path)
	if err != nil {
		return in.Explain(err)
	}
	defer file.Close()
	return in.Explain(read(file))
}

// ErrChanged is the fault of a file that is not as it was when it was described.
var ErrChanged = errors.New("changed while it was being read: run again once it is complete")

// Fault is an error whose message names its file already, or needs none.
type Fault struct{ error }

func (f Fault) Unwrap() error { return f.error }

// Faultf returns a Fault whose message starts with the file's name.
func (in *Input) Faultf(format string, args ...any) error {
	return Fault{fmt.Errorf("%s "+format, append([]any{in.Name}, args...)...)}
}

// Explain names the file in an error, and blames a change to the file if there has been one.
func (in *Input) Explain(err error) error {
	_, isFault := errors.AsType[Fault](err)
	switch {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, ErrChanged), in.user.hasChanged():
		return in.Faultf("%w", ErrChanged)
	case isFault:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return in.Faultf("is cut off (%w): fetch it again", err)
	}
	return Fault{fmt.Errorf("%s: %w", in.Name, err)}
}

// usersFile is a file that others may write to, as it was when it was first opened.
type usersFile struct {
	path string
	info fs.FileInfo
}

func (f *usersFile) hasChanged() bool {
	if f == nil {
		return false
	}
	now, err := os.Stat(f.path)
	if err != nil {
		return true
	}
	return !os.SameFile(f.info, now) || now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime())
}
