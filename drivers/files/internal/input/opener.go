package input

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/typejig/typejig/drivers/files/internal/xlsx"
	"github.com/typejig/typejig/drivers/internal/window"
	"github.com/typejig/typejig/drivers/storage"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/serverurl"
)

// Settings are those of an entry's read key that bear on bytes.
type Settings struct{ Format, Encoding, Member string }

// Opener opens the files of one export. It is safe for concurrent use.
type Opener struct {
	Settings
	stdin    io.Reader
	decoding encoding.Encoding
	objects  storage.Objects
	spool    spool
}

// NewOpener fails for an encoding that it does not know.
func NewOpener(settings Settings, stdin io.Reader) (*Opener, error) {
	decoding, err := findEncoding(settings.Encoding)
	return &Opener{Settings: settings, stdin: stdin, decoding: decoding}, err
}

// Close removes the temporary copies.
func (o *Opener) Close() error { return errors.Join(o.objects.Close(), o.spool.remove()) }

// Open returns the file at a path, or at a URL in a bucket, or else the members of the archive that is there.
// The path "-" is standard input.
func (o *Opener) Open(ctx context.Context, path string) ([]*Input, error) {
	in := &Input{Name: serverurl.WithoutParameters(path)}
	if path == "-" {
		in.Name = "standard input"
	}
	var err error
	if in.packed, err = o.reach(ctx, path); err != nil {
		return nil, err
	}
	in.IsStream = in.path == ""
	members, err := o.identify(ctx, in)
	if err != nil || members == nil {
		return []*Input{in}, in.Explain(err)
	}
	for _, member := range members {
		member.IsStream = in.IsStream
		inner, err := o.identify(ctx, member)
		if inner != nil {
			err = errors.New("it is an archive inside an archive: unpack the outer one first")
		}
		if err != nil {
			return nil, member.Explain(err)
		}
	}
	return members, nil
}

// reach makes sure that a file can be read more than once.
func (o *Opener) reach(ctx context.Context, path string) (packed, error) {
	if path == "-" {
		return o.spool.follow(io.NopCloser(o.stdin))
	}
	if serverurl.Scheme(path) != "" {
		object, err := o.objects.Open(ctx, path)
		if err != nil {
			return packed{}, err
		}
		defer object.Close()
		return o.spool.copy(object)
	}
	file, err := os.Open(path)
	if err != nil {
		return packed{}, err
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return o.spool.follow(file)
	}
	own := onDisk(path)
	own.user = &usersFile{path: path, info: info}
	return own, file.Close()
}

// identify sets an input's kind or, if it is an archive, returns its members.
func (o *Opener) identify(ctx context.Context, in *Input) (members []*Input, err error) {
	content, err := in.decompressed(ctx)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	start, err := content.Peek(startBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	isParquet, isZip := hasPrefix(start, "PAR1"), hasPrefix(start, "PK\x03\x04", "PK\x05\x06")
	if !isParquet && !isZip {
		return nil, cmp.Or(refuseForeign(start), o.identifyText(in, content.Window))
	}
	if content.expansion != nil {
		content.expansion.isLimited = true
	}
	if in.path == "" || content.expansion != nil { // both formats are read from their end
		if in.packed, err = o.spool.copy(content); err != nil {
			return nil, err
		}
	}
	if isParquet {
		in.Kind = schema.ParquetSource
		return nil, nil
	}
	archive, err := in.Archive()
	if err != nil {
		return nil, err
	}
	if err := refuseForeignZip(archive); err != nil {
		return nil, err
	}
	if xlsx.IsWorkbook(archive) {
		in.Kind = schema.XLSXSource
		return nil, nil
	}
	return in.members(archive, o.Member)
}

func (o *Opener) identifyText(in *Input, content *window.Window) (err error) {
	in.decoding = o.decoding
	switch start, _ := content.Peek(len(utf8Mark)); {
	case hasUTF16Mark(start):
		in.Encoding = "UTF-16"
	case o.decoding == nil, hasPrefix(start, utf8Mark):
		in.Encoding = "UTF-8"
	default:
		in.Encoding = strings.TrimSpace(o.Encoding)
	}
	start, _ := window.New(decode(content, o.decoding)).Peek(startBytes)
	if in.Kind, err = kindOfText(in.Name, o.Format, start); in.Kind == schema.ParquetSource {
		return errors.New("not a whole Parquet file: it does not start as one")
	}
	return err
}
