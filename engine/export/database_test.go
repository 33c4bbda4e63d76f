package export_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/drivertest"
)

// database is one table in memory, with the columns of drivertest.Rows. Its key is the id.
type database struct {
	export.Database // an export asks for no description

	// ids are in order.
	ids []int64
	// fault, if set, can fail a read after its rows have been sent. Reads count from 1.
	fault func(read int) error
	// miscount, if set, gives what to add to a count of the whole table, or fails it.
	miscount func() (int64, error)

	mu sync.Mutex
	// reads has the number of rows that each read has sent.
	reads []int
}

func idsUpTo(last int64) (ids []int64) {
	for id := range last {
		ids = append(ids, id+1)
	}
	return ids
}

func failAt(failing int, err error) func(int) error {
	return func(read int) error {
		if read == failing {
			return err
		}
		return nil
	}
}

// job exports the table in chunks of three rows, each in a part of its own.
func (db *database) job(folder export.Folder) export.Job {
	job := drivertest.Rows{}.Job(folder)
	job.Reader = db
	job.Chunking = &export.Chunking{Key: slices.Clone(job.Layout.Source.Columns[:1]), Rows: 3}
	return job
}

func (db *database) within(keys export.Range) []int64 {
	number := func(key export.Key) int64 {
		n, _ := strconv.ParseInt(key[0], 10, 64)
		return n
	}
	return slices.DeleteFunc(slices.Clone(db.ids), func(id int64) bool {
		return (keys.After != nil && id <= number(keys.After)) || (keys.Through != nil && id > number(keys.Through))
	})
}

func (db *database) Read(ctx context.Context, scan export.Scan, rows *export.Rows) (err error) {
	if scan.Count != nil {
		if *scan.Count, err = db.Count(ctx, scan); err != nil {
			return err
		}
	}
	ids := db.within(scan.Range)
	if scan.Slice.Condition != "" {
		ids = slices.DeleteFunc(ids, func(id int64) bool { return (id%2 == 0) != (scan.Slice.Condition == "even") })
	}
	for _, id := range ids {
		rows.Columns[0].AppendInt(id)
		rows.Columns[1].AppendBytes([]byte("row"))
		if err := rows.End(0); err != nil {
			return err
		}
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	db.reads = append(db.reads, len(ids))
	if db.fault == nil {
		return nil
	}
	if err = db.fault(len(db.reads)); err != nil && len(ids) > 0 {
		_ = rows.Flush() // so that the rows of the failed read reach a part
	}
	return err
}

func (db *database) SeekKey(_ context.Context, _ export.Scan, seek export.Seek) (export.Key, error) {
	ids := db.within(export.Range{After: seek.After})
	if seek.Last {
		slices.Reverse(ids)
	}
	if seek.Skip >= int64(len(ids)) {
		return nil, nil
	}
	return export.Key{strconv.FormatInt(ids[seek.Skip], 10)}, nil
}

func (db *database) Count(_ context.Context, scan export.Scan) (int64, error) {
	rows := int64(len(db.within(scan.Range)))
	if isChunk := scan.Range.After != nil || scan.Range.Through != nil; isChunk || db.miscount == nil {
		return rows, nil
	}
	extra, err := db.miscount()
	return rows + extra, err
}

func (db *database) Split(_ context.Context, _ export.Scan, _ int, read func([]export.Slice) error) error {
	return read([]export.Slice{{Condition: "even"}, {Condition: "odd"}})
}

// expectIDs checks that a folder holds a sound export of just these rows.
func expectIDs(t *testing.T, folder export.Folder, want []int64) {
	t.Helper()
	finished, err := export.Open(t.Context(), folder, drivertest.Formats)
	expectError(t, err, "")
	expectError(t, finished.Verify(t.Context()), "")
	var got []int64
	expectError(t, finished.Stream(t.Context(), func(batch []*vector.Vector) error {
		got = append(got, batch[0].Ints...)
		return nil
	}), "")
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Fatalf("the export has the ids %v, want %v", got, want)
	}
}

// expectError checks that an error holds a text or, if that is empty, that there is none.
func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
		t.Fatalf("got the error %v, want %q", err, want)
	}
}

func write(t *testing.T, folder export.Folder, path, content string) {
	t.Helper()
	file, err := folder.Create(t.Context(), path)
	expectError(t, err, "")
	_, err = file.Write([]byte(content))
	expectError(t, err, "")
	expectError(t, file.Close(), "")
}

// edit returns a step that replaces the first occurrence of a text in a file.
func edit(path, from, to string) func(*testing.T, *drivertest.Folder) {
	return func(t *testing.T, folder *drivertest.Folder) {
		t.Helper()
		content := string(folder.Files()[path])
		if !strings.Contains(content, from) {
			t.Fatalf("%s has no %q: %s", path, from, content)
		}
		write(t, folder, path, strings.Replace(content, from, to, 1))
	}
}
