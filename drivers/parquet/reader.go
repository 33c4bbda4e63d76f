package parquet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/export"
)

const (
	maxBatchRows = 4096
	batchBytes   = 2 << 20
)

// Format is how exports write and read Parquet parts.
var Format = export.Format{NewWriter: newWriter, Describe: Describe, Read: readPart}

func readPart(ctx context.Context, file export.File, _ export.Encoding, scan export.Scan, rows *export.Rows) error {
	_, err := Read(ctx, file, scan, rows)
	return err
}

type openFile struct {
	*pqarrow.FileReader
	parquet *pqschema.Schema
	stored  *arrow.Schema
}

func open(source export.File) (*openFile, error) {
	properties := pq.NewReaderProperties(memory.DefaultAllocator)
	properties.BufferedStreamEnabled, properties.BufferSize = true, 16<<10 // or a whole row group is held
	reader, err := file.NewParquetReader(source, file.WithReadProps(properties))
	if err != nil {
		return nil, fmt.Errorf("not a whole Parquet file: %w", err)
	}
	f := &openFile{parquet: reader.MetaData().Schema}
	// Parquet's own types decide. pqarrow would apply the stored Arrow schema,
	// and fails on a JSON column with metadata.
	for _, entry := range reader.MetaData().KeyValueMetadata() {
		if entry.Key == "ARROW:schema" {
			entry.Key, f.stored = "", storedSchema(entry.GetValue())
		}
	}
	if err := int96AsBytes(reader.MetaData()); err != nil {
		return nil, err
	}
	f.FileReader, err = pqarrow.NewFileReader(reader, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
	return f, err
}

// refuseDamage turns the panics with which arrow-go meets some damaged files into errors.
func refuseDamage(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("the Parquet file is damaged: %v", fault)
	}
}

// Read appends a file's rows, and counts them. It finds columns and fields by
// name, ignoring case; one that the file lacks is NULL, and a narrower one is widened.
func Read(ctx context.Context, file export.File, scan export.Scan, rows *export.Rows) (count int64, err error) {
	defer refuseDamage(&err)
	f, err := open(file)
	if err != nil {
		return 0, err
	}
	columns, err := f.match(scan)
	for group := 0; err == nil && group < f.ParquetReader().NumRowGroups(); group++ {
		err = f.readGroup(ctx, group, columns, rows)
	}
	return f.ParquetReader().NumRows(), err
}

// wanted is a scan's column in one file. It has no appender if the file lacks it.
type wanted struct {
	field  int
	append appender
}

func (f *openFile) match(scan export.Scan) ([]wanted, error) {
	exact, folded := map[string]int{}, map[string]int{}
	for i, field := range f.Manifest.Fields {
		exact[field.Field.Name], folded[strings.ToLower(field.Field.Name)] = i, i
	}
	columns := make([]wanted, len(scan.Columns))
	for i, c := range scan.Columns {
		place, found := exact[c.Column.Name]
		if !found {
			if place, found = folded[strings.ToLower(c.Column.Name)]; !found {
				continue
			}
		}
		field := &f.Manifest.Fields[place]
		stored, err := f.typeOf(field, 0)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", c.Column.Name, err)
		}
		columns[i] = wanted{place, newAppender(stored, convert.ReadType(c.Column, c.Form))}
	}
	return columns, nil
}

func (f *openFile) readGroup(ctx context.Context, group int, columns []wanted, rows *export.Rows) (err error) {
	leaves := make(map[int]bool, f.parquet.NumColumns())
	for leaf := range f.parquet.NumColumns() {
		leaves[leaf] = true
	}
	readers := make([]*pqarrow.ColumnReader, len(columns))
	for i, c := range columns {
		if c.append != nil {
			if readers[i], err = f.GetFieldReader(ctx, c.field, leaves, []int{group}); err != nil {
				return err
			}
			defer readers[i].Release()
		}
	}
	metadata := f.ParquetReader().MetaData().RowGroup(group)
	most := max(1, min(maxBatchRows, metadata.NumRows()*batchBytes/max(metadata.TotalByteSize(), 1)))
	for left := metadata.NumRows(); left > 0; left -= most {
		for i, c := range columns {
			if err := c.read(readers[i], int(min(left, most)), rows, i); err != nil {
				return err
			}
		}
		if err := rows.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (c wanted) read(reader *pqarrow.ColumnReader, count int, rows *export.Rows, place int) error {
	out := rows.Columns[place]
	if reader == nil {
		for range count {
			out.AppendNull()
		}
		return nil
	}
	batch, err := reader.NextBatch(int64(count))
	if errors.Is(err, io.EOF) || (err == nil && batch.Len() != count) {
		err = errors.New("a column has fewer values than the file has rows")
	}
	if err != nil {
		return fmt.Errorf("the Parquet file is damaged: %w", err)
	}
	defer batch.Release()
	for _, values := range batch.Chunks() {
		for i := range values.Len() {
			c.append(values, i, out)
		}
	}
	return nil
}
