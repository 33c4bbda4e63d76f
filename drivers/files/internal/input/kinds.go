package input

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// Formats are the values of the setting format, and the extensions that stand for them.
var Formats = map[string]schema.SourceKind{
	"csv": schema.CSVSource, "tsv": schema.CSVSource,
	"json": schema.JSONSource, "jsonl": schema.JSONSource, "ndjson": schema.JSONSource,
	"parquet": schema.ParquetSource, "xlsx": schema.XLSXSource,
}

// startBytes is enough to tell any format by.
const startBytes = 2 << 10

const (
	unpack   = "unpack it first, or pack its files as zip"
	saveAs   = "save it as xlsx or CSV"
	exportAs = "convert it to CSV, JSON or Parquet"
)

// foreignFormats are those that people bring and typejig does not read, each with its mark and where that stands.
var foreignFormats = []struct {
	at                 int
	mark, name, advice string
}{
	{257, "ustar\x00", "a tar archive", unpack},
	{257, "ustar  \x00", "a tar archive", unpack},
	{0, "7z\xbc\xaf\x27\x1c", "a 7z archive", unpack},
	{0, "Rar!\x1a\x07", "a RAR archive", unpack},
	{0, "\xfd7zXZ\x00", "compressed with xz", "decompress it, or use gzip, zstd or bz2"},
	{0, "\x04\x22\x4d\x18", "compressed with LZ4", "decompress it, or use gzip, zstd or bz2"},
	{0, "\x1f\x8b", "compressed twice", "decompress it once"},
	{0, "\xd0\xcf\x11\xe0", "an xls workbook, or one with a password", saveAs + ", with no password"},
	{0, "%PDF-", "a PDF document", exportAs},
	{0, "Obj\x01", "an Avro file", exportAs},
	{0, "ARROW1\x00", "an Arrow file", exportAs},
	{0, "SQLite format 3\x00", "a SQLite database", "put sqlite: before its path"},
	{8, "DUCK@\x00", "a DuckDB database", "put duckdb: before its path"},
}

func refuseForeign(start []byte) error {
	for _, f := range foreignFormats {
		if len(start) > f.at && hasPrefix(start[f.at:], f.mark) {
			return fmt.Errorf("it is %s, which typejig does not read as a file of rows: %s", f.name, f.advice)
		}
	}
	return nil
}

func refuseForeignZip(archive *zip.Reader) error {
	for _, file := range archive.File {
		switch file.Name {
		case "xl/workbook.bin":
			return fmt.Errorf("it is an xlsb workbook, which typejig does not read: %s", saveAs)
		case "META-INF/manifest.xml", "Index/Document.iwa", "word/document.xml":
			return fmt.Errorf("it is an OpenDocument, Numbers or Word file, which typejig does not read: %s", saveAs)
		}
	}
	return nil
}

// markup needs a declaration or a tag's end, since the header <DATE>,<OPEN> is CSV.
var markup = regexp.MustCompile(`(?is)^<(\?xml|!doctype|html\b|[a-z_][^<>,;\t]*(/>|>\s*<[a-z_!][^<>]*>|>[^,;\t<]*</))`)

// kindOfText goes by the setting, then the name, then the first character.
func kindOfText(name, format string, start []byte) (schema.SourceKind, error) {
	start = bytes.TrimLeft(start, " \t\r\n")
	kind, isNamed := Formats[strings.ToLower(format)]
	if !isNamed && markup.Match(start) {
		return "", fmt.Errorf("it is XML or HTML, which typejig does not read: %s", exportAs)
	}
	if !isNamed {
		kind, isNamed = Formats[extension(name)]
	}
	switch {
	case kind == schema.XLSXSource && format != "":
		return "", errors.New("it is not an xlsx workbook: leave out the format")
	case isNamed && kind != schema.XLSXSource: // text is often sent under a workbook's name
		return kind, nil
	case hasPrefix(start, "{", "["):
		return schema.JSONSource, nil
	}
	return schema.CSVSource, nil
}

// extension is a name's last before that of any compression, in lower case and without its dot.
func extension(name string) string {
	name = strings.ToLower(name)
	for _, compression := range []string{".gz", ".zst", ".zstd", ".bz2"} {
		name = strings.TrimSuffix(name, compression)
	}
	return strings.TrimPrefix(path.Ext(name), ".")
}
