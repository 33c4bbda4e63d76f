package parquet

import (
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/memory"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"
)

// decoder has arrow-go decode the pages of one chunk into values of a physical type.
type decoder[T any] struct {
	queue  pageQueue
	reader batchReader[T]
}

type batchReader[T any] interface {
	ReadBatchInPage(count int64, values []T, definitions, repetitions []int16) (int64, int, error)
}

// newDecoder takes the column to have the physical type that goes with T.
func newDecoder[T any](column *pqschema.Column, physical pq.Type) *decoder[T] {
	node := pqschema.MustPrimitive(
		pqschema.NewPrimitiveNode(column.Name(), pq.Repetitions.Required, physical, -1, int32(column.TypeLength())))
	column = pqschema.NewColumn(node, column.MaxDefinitionLevel(), column.MaxRepetitionLevel())
	d := &decoder[T]{}
	//nolint:staticcheck // Only this decodes our own pages without a copy. It has no use for the pool of buffers.
	d.reader = file.NewColumnReader(column, &d.queue, memory.DefaultAllocator, nil).(batchReader[T])
	return d
}

// start takes the current page, once all of the last has been read.
func (d *decoder[T]) start(from *pages, encoding pq.Encoding) {
	d.queue = pageQueue{page: from.current(encoding), dictionary: from.dictionary, isNew: true}
}

// read fills the levels, and returns the values that are among them. Those that are bytes are not copied: they
// last until the next page is read.
func (d *decoder[T]) read(l levels, values []T) ([]T, error) {
	count, present, err := d.reader.ReadBatchInPage(int64(len(l.definitions)), values, l.definitions, l.repetitions)
	if err != nil {
		return nil, damaged(fmt.Errorf("a page cannot be decoded: %w", err))
	}
	if int(count) != len(l.definitions) || present != l.countValues() {
		return nil, damaged(errors.New("a page has fewer values than it states"))
	}
	return values[:present], nil
}

// pageQueue hands arrow-go one page at a time. Decoding calls none of the interface's other methods.
type pageQueue struct {
	file.PageReader
	page       file.Page
	dictionary *file.DictionaryPage
	isNew      bool
}

func (q *pageQueue) Next() (found bool) {
	found, q.isNew = q.isNew, false
	return found
}

func (q *pageQueue) Page() file.Page { return q.page }

func (q *pageQueue) Err() error { return nil }

func (q *pageQueue) GetDictionaryPage() (*file.DictionaryPage, error) { return q.dictionary, nil }
