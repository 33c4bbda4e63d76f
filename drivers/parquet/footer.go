package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/typejig/typejig/engine/export"
)

// trailerBytes hold the footer's length and the format's mark.
const trailerBytes = 8

// openFile is a file whose footer has been read.
type openFile struct {
	source io.ReaderAt
	size   int64
	meta   *metadata.FileMetaData
	// shapes has one for each column.
	shapes []*shape
	// unknownTypes has the places of columns with a logical type that was ignored.
	unknownTypes map[int]bool
}

func open(source export.File) (_ *openFile, err error) {
	f := &openFile{source: source}
	if f.size, err = source.Seek(0, io.SeekEnd); err != nil {
		return nil, err
	}
	footer, err := f.readFooter()
	if err != nil {
		return nil, err
	}
	if f.unknownTypes, err = vetSchema(footer); err != nil {
		return nil, err
	}
	if f.meta, err = metadata.NewFileMetaData(footer, nil); err != nil {
		return nil, notWhole(err)
	}
	f.shapes, err = shapesOf(f.meta.Schema)
	return f, err
}

func notWhole(cause error) error { return fmt.Errorf("not a whole Parquet file: %w", cause) }

func (f *openFile) readFooter() ([]byte, error) {
	end := f.size - trailerBytes
	if end <= 0 {
		return nil, notWhole(fmt.Errorf("it has only %d bytes", f.size))
	}
	trailer, err := f.bytesAt(end, trailerBytes)
	if err != nil {
		return nil, err
	}
	length, mark := int64(binary.LittleEndian.Uint32(trailer)), string(trailer[4:])
	switch {
	case mark == "PARE":
		return nil, errEncrypted
	case mark != "PAR1" || length > end:
		return nil, notWhole(errors.New("it does not end with a footer"))
	}
	return f.bytesAt(end-length, length)
}

func (f *openFile) bytesAt(offset, length int64) ([]byte, error) {
	buffer := make([]byte, length)
	_, err := io.ReadFull(io.NewSectionReader(f.source, offset, length), buffer)
	return buffer, err
}

// The numbers of the fields that vetSchema looks at.
const (
	footerSchema       = 2
	elementChildren    = 5
	elementLogicalType = 10
	momentUnit         = 2
)

// The members of the unions LogicalType and TimeUnit, as far as arrow-go knows them.
const (
	logicalTime      = 7
	logicalTimestamp = 8
	logicalReserved  = 9
	lastLogicalType  = 18
	lastTimeUnit     = 3
)

// maxGroupDepth is far past what a column may have, and stops arrow-go before its recursion gets costly.
const maxGroupDepth = 512

// vetSchema readies a footer for arrow-go, which panics at a logical type that is newer than itself. It hides
// those types, so that the older annotation or the physical type counts, and returns the places of their columns.
func vetSchema(footer []byte) (unknownTypes map[int]bool, err error) {
	unread := bytes.NewBuffer(footer)
	r := newThriftReader(unread)
	for field := range r.fields() {
		if field.id == footerSchema && field.kind == thrift.LIST {
			return vetElements(r, unread)
		}
		r.skip(field)
	}
	return nil, notWhole(errors.New("its footer has no schema"))
}

func vetElements(r *thriftReader, unread *bytes.Buffer) (unknownTypes map[int]bool, err error) {
	unknownTypes = map[int]bool{}
	var awaited []int32 // how many more children each open group has
	column := -1
	for left := r.length(); left > 0 && r.err == nil; left-- {
		if len(awaited) == 1 {
			column++
		}
		if len(awaited) > 0 {
			awaited[len(awaited)-1]--
		}
		children, hidden := vetElement(r, unread)
		if hidden {
			unknownTypes[column] = true
		}
		if awaited = append(awaited, children); len(awaited) > maxGroupDepth {
			return nil, fmt.Errorf("column %d: %w", column+1, errTooDeep)
		}
		for len(awaited) > 0 && awaited[len(awaited)-1] == 0 {
			awaited = awaited[:len(awaited)-1]
		}
	}
	if r.err != nil || len(awaited) > 0 {
		return nil, notWhole(errors.New("its schema is malformed"))
	}
	return unknownTypes, nil
}

func vetElement(r *thriftReader, unread *bytes.Buffer) (children int32, hidden bool) {
	fromField := unread.Bytes()
	for field := range r.fields() {
		switch {
		case field.id == elementChildren:
			children = r.count(field)
		case field.id == elementLogicalType && field.kind == thrift.STRUCT:
			if hidden = !readLogicalType(r) && r.err == nil; hidden {
				hide(fromField)
			}
		default:
			r.skip(field)
		}
		fromField = unread.Bytes()
	}
	return children, hidden
}

func readLogicalType(r *thriftReader) (known bool) {
	for member := range r.fields() {
		if member.id != logicalTime && member.id != logicalTimestamp {
			known = member.id > 0 && member.id <= lastLogicalType && member.id != logicalReserved
			r.skip(member)
			continue
		}
		for field := range r.fields() {
			if field.id != momentUnit {
				r.skip(field)
				continue
			}
			for unit := range r.fields() {
				known = unit.id > 0 && unit.id <= lastTimeUnit
				r.skip(unit)
			}
		}
	}
	return known
}

// hide raises the number of the field that begins some bytes to one that is not in use, so that it is skipped.
func hide(field []byte) {
	const rise = 5
	if isStepFromLast := field[0]>>4 != 0; isStepFromLast {
		field[0] += rise << 4
	} else {
		field[1] += rise << 1 // the number follows, in zigzag form
	}
}
