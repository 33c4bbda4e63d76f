package duckdb

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/typejig/typejig/engine/schema"
)

const utf8BOM = "\ufeff"

// input is a file as DuckDB can read it twice: on disk, uncompressed, in UTF-8.
type input struct {
	// name is what the user called it.
	name, path string
	kind       schema.SourceKind
}

// spool holds copies of the inputs that could not be read as they were.
type spool struct{ folder string }

func (s *spool) prepare(ctx context.Context, path string, stdin io.Reader, options Options) (in input, err error) {
	in = input{name: path, path: path}
	source, rereadable := stdin, false
	if path == "-" {
		in.name = "standard input"
	} else {
		file, err := os.Open(path)
		if err != nil {
			return in, err
		}
		defer file.Close()
		info, err := file.Stat()
		source, rereadable = file, err == nil && info.Mode().IsRegular()
	}
	content, compressed, err := decompress(bufio.NewReader(source))
	if err != nil {
		return in, fmt.Errorf("%s: %w", in.name, err)
	}
	decoder, err := newDecoder(options.Encoding)
	if err != nil {
		return in, err
	}
	start, _ := content.Peek(4)
	isParquet := string(start) == "PAR1"
	transcoded := !isParquet && (decoder != transform.Nop || hasPrefix(start, "\xff\xfe", "\xfe\xff"))
	if transcoded {
		content = bufio.NewReader(transform.NewReader(content, unicode.BOMOverride(decoder)))
	}
	in.kind = schema.ParquetSource
	if !isParquet {
		in.kind = kindOf(path, options.Format, content)
	}
	if rereadable && !compressed && !transcoded {
		return in, nil
	}
	if in.path, err = s.copy(ctx, content); err != nil {
		return in, fmt.Errorf("%s: %w", in.name, err)
	}
	if transcoded {
		// A decoder writes U+FFFD for bytes that its encoding does not have.
		decoded := func(line []byte) bool { return !bytes.ContainsRune(line, utf8.RuneError) }
		err = in.checkText(decoded, cmp.Or(options.Encoding, "UTF-16"))
	}
	return in, err
}

func hasPrefix(text []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(text, []byte(prefix)) {
			return true
		}
	}
	return false
}

func decompress(source *bufio.Reader) (content *bufio.Reader, compressed bool, err error) {
	var plain io.Reader
	switch start, _ := source.Peek(4); {
	case hasPrefix(start, "\x1f\x8b"):
		plain, err = gzip.NewReader(source)
	case hasPrefix(start, "\x28\xb5\x2f\xfd"):
		plain, err = zstd.NewReader(source, zstd.WithDecoderConcurrency(1))
	case hasPrefix(start, "PK\x03\x04", "\xd0\xcf\x11\xe0"):
		return nil, false, errors.New("this is a workbook or a zip archive: save its table as CSV")
	default:
		return source, false, nil
	}
	return bufio.NewReader(plain), true, err
}

func newDecoder(name string) (transform.Transformer, error) {
	chosen := unicode.UTF8
	if name != "" {
		var err error
		if chosen, err = htmlindex.Get(name); err != nil {
			const examples = "windows-1252, latin1, utf-16le or shift_jis"
			return nil, fmt.Errorf("unknown encoding %q: write a name such as %s", name, examples)
		}
	}
	if chosen == unicode.UTF8 {
		return transform.Nop, nil
	}
	return chosen.NewDecoder(), nil
}

// kindOf goes by the setting, then the name, then the first character.
func kindOf(path, format string, content *bufio.Reader) schema.SourceKind {
	name := strings.ToLower(path)
	for _, compression := range []string{".gz", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, compression)
	}
	if kind, ok := formats[cmp.Or(strings.ToLower(format), strings.TrimPrefix(filepath.Ext(name), "."))]; ok {
		return kind
	}
	start, _ := content.Peek(512)
	if hasPrefix(bytes.TrimLeft(start, utf8BOM+" \t\r\n"), "{", "[") {
		return schema.JSONSource
	}
	return schema.CSVSource
}

func (s *spool) copy(ctx context.Context, content io.Reader) (path string, err error) {
	if s.folder == "" {
		if s.folder, err = os.MkdirTemp("", "typejig-"); err != nil {
			return "", err
		}
	}
	file, err := os.CreateTemp(s.folder, "input-")
	if err != nil {
		return "", err
	}
	copied := make(chan error, 1)
	go func() { // a pipe may block for good, and Ctrl-C must still work
		_, err := io.Copy(file, content)
		copied <- err
	}()
	select {
	case err = <-copied:
	case <-ctx.Done():
		err = ctx.Err()
	}
	return file.Name(), errors.Join(err, file.Close())
}

// open returns the text after any byte order mark.
func (in input) open() (*os.File, error) {
	file, err := os.Open(in.path)
	if err != nil {
		return nil, err
	}
	start := make([]byte, len(utf8BOM))
	if n, _ := io.ReadFull(file, start); string(start[:n]) != utf8BOM {
		_, err = file.Seek(0, io.SeekStart)
	}
	return file, err
}

// checkText names the first line that is too long, or is not valid in an encoding.
func (in input) checkText(valid func(line []byte) bool, encoding string) error {
	file, err := in.open()
	if err != nil {
		return err
	}
	defer file.Close()
	lines, number := bufio.NewReaderSize(file, maxRowBytes), 1
	for {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return nil // the caller's own pass reports a row's size
		}
		if !valid(line) {
			return fmt.Errorf("%s line %d is not valid %s: "+
				"name the file's encoding with --encoding or read: {encoding: ...}, such as windows-1252",
				in.name, number, encoding)
		}
		number++
		if err != nil {
			return ignoreEOF(err)
		}
	}
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (in input) tooLong(line int) error {
	return fmt.Errorf("%s line %d: the row is longer than the limit of %d MiB", in.name, line, maxRowBytes>>20)
}
