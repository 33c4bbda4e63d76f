package parquet

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/memory"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
)

const (
	maxPageBytes   = 256 << 20
	readAheadBytes = 16 << 10
	// Early parquet-mr left a dictionary's header out of the size of a chunk.
	uncountedHeaderBytes = 100
	// lastEncoding is ALP, the newest that arrow-go decodes.
	lastEncoding = 10
)

var errNoMorePages = errors.New("the chunk has no more pages")

// pages reads a column's chunk of a row group. arrow-go's page reader ignores checksums, and refuses some sound pages.
type pages struct {
	in          *bufio.Reader
	length      int64
	compression compress.Compression
	// left counts the values in the pages to come.
	left int64
	// stored is room for a page as the file has it. All columns share it.
	stored *[]byte

	dictionary *file.DictionaryPage
	// header and data are those of the current data page.
	header pageHeader
	data   []byte
}

func (p *pages) start(f *openFile, group, place int) error {
	chunks := f.meta.RowGroups[group].Columns
	switch {
	case len(chunks) != f.meta.Schema.NumColumns():
		return damaged(errors.New("a row group does not have the columns of the schema"))
	case chunks[place].IsSetCryptoMetadata():
		return errEncrypted
	case !chunks[place].IsSetMetaData():
		return damaged(errors.New("a column has no metadata"))
	}
	chunk := chunks[place].MetaData
	offset, length := chunk.DataPageOffset, chunk.TotalCompressedSize
	if dictionary := chunk.GetDictionaryPageOffset(); dictionary > 0 && dictionary < offset {
		offset = dictionary
	}
	if f.meta.WriterVersion().LessThan(metadata.Parquet816FixedVersion) {
		length += uncountedHeaderBytes
	}
	if offset < 0 || offset > f.size || length < 0 {
		return damaged(errors.New("a column lies outside the file"))
	}
	p.length = min(length, f.size-offset)
	p.in = bufio.NewReaderSize(io.NewSectionReader(f.source, offset, p.length), int(min(p.length, readAheadBytes)))
	p.compression, p.left, p.dictionary = compress.Compression(chunk.Codec), chunk.NumValues, nil
	return nil
}

// next moves to a data page that has values, or returns errNoMorePages.
func (p *pages) next() error {
	for p.left > 0 {
		if _, err := p.in.Peek(1); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		h, stored, err := p.readStored()
		isData := h.kind == dataPageV1 || h.kind == dataPageV2
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return damaged(errors.New("a page is cut short"))
		case err != nil:
			return err
		case isData && h.count > 0:
			return p.takeData(h, stored)
		case h.kind == dictionaryPage:
			if err := p.takeDictionary(h, stored); err != nil {
				return err
			}
		}
	}
	return errNoMorePages
}

func (p *pages) readStored() (h pageHeader, stored []byte, err error) {
	r := newThriftReader(p.in)
	switch h = readPageHeader(r); {
	case r.err != nil:
		return h, nil, r.err
	case int64(h.storedSize) > p.length:
		return h, nil, io.ErrUnexpectedEOF
	case max(h.size, h.storedSize) > maxPageBytes:
		return h, nil, unsupported(fmt.Sprintf("a page of more than %d MiB", maxPageBytes>>20), "with smaller pages")
	case h.encoding > lastEncoding:
		return h, nil, unsupported(fmt.Sprintf("the encoding %d", h.encoding), "with plain or dictionary encoding")
	}
	stored = resized(*p.stored, h.storedSize)
	*p.stored = stored
	if _, err := io.ReadFull(p.in, stored); err != nil {
		return h, nil, err
	}
	if h.hasChecksum && crc32.ChecksumIEEE(stored) != h.checksum {
		return h, nil, damaged(errors.New("a page's checksum does not match"))
	}
	return h, stored, nil
}

func resized(buffer []byte, size int32) []byte { return slices.Grow(buffer[:0], int(size))[:size] }

func (p *pages) takeDictionary(h pageHeader, stored []byte) error {
	if p.dictionary != nil || h.count > h.size {
		return damaged(errors.New("a dictionary is repeated, or too short for its values"))
	}
	entries := make([]byte, h.size)
	p.dictionary = file.NewDictionaryPage(memory.NewBufferBytes(entries), h.count, h.encoding)
	return decompress(p.compression, entries, stored)
}

func (p *pages) takeData(h pageHeader, stored []byte) error {
	levels, compression := h.levelBytes(), p.compression
	if levels > int64(min(h.size, h.storedSize)) {
		return damaged(errors.New("a page is too short for its levels"))
	}
	if h.isUncompressed {
		compression = compress.Codecs.Uncompressed
	}
	if hasOnlyNulls := levels == int64(h.size); hasOnlyNulls {
		h.encoding = pq.Encodings.Plain // the others expect a header even then
	}
	p.header, p.data = h, resized(p.data, h.size)
	p.left -= int64(h.count)
	copy(p.data, stored[:levels])
	return decompress(compression, p.data[levels:], stored[levels:])
}

// current returns the data page for arrow-go to decode, as if its values had an encoding.
func (p *pages) current(encoding pq.Encoding) file.Page {
	h, data := &p.header, memory.NewBufferBytes(p.data)
	if h.kind == dataPageV1 {
		return file.NewDataPageV1(data, h.count, encoding, h.definitionEncoding, h.repetitionEncoding, h.size)
	}
	const nulls, rows = 0, 0 // decoding does not use them
	return file.NewDataPageV2(data, h.count, nulls, rows, encoding, h.definitionBytes, h.repetitionBytes, h.size, false)
}
