package parquet

import (
	"errors"

	pqschema "github.com/apache/arrow-go/v18/parquet/schema"
)

// levels say, for each of a run of entries, how much of the path to a leaf is not NULL or empty, and which list on
// that path the entry continues. Only an entry whose definition level is full has a value.
type levels struct {
	definitions, repetitions []int16
	full                     int16
}

func (l levels) first(count int) levels {
	l.definitions, l.repetitions = l.definitions[:count], l.repetitions[:count]
	return l
}

func (l levels) countValues() (count int) {
	for _, level := range l.definitions {
		if level == l.full {
			count++
		}
	}
	return count
}

// leafValues decodes a leaf's pages a run at a time, and keeps the values of the latest run.
type leafValues interface {
	startChunk(column *pqschema.Column)
	// startPage returns how many entries a run may have, which is no more than room has.
	startPage(from *pages, room levels) (int, error)
	read(run levels) error
}

// leaf goes through the entries of one of the file's leaf columns.
type leaf struct {
	// run has been decoded, and lies in room. Its next entry is at entry, and its next value at value.
	run          levels
	entry, value int
	room         levels

	shape   *shape
	failure *failure
	values  leafValues
	pages   pages
	// undecoded counts the entries left in the page, of which a run takes at most runLength.
	undecoded, runLength int
}

func (l *leaf) start(f *openFile, group int) {
	l.run, l.entry, l.undecoded = l.room.first(0), 0, 0
	l.values.startChunk(l.shape.column)
	l.failure.note(l.pages.start(f, group, l.shape.place))
}

// hasEntry is false at the end of the chunk, and after an error.
func (l *leaf) hasEntry() bool { return l.entry < len(l.run.definitions) || l.refill() }

func (l *leaf) refill() bool {
	if l.failure.err != nil {
		return false
	}
	err := l.decodeRun()
	if !errors.Is(err, errNoMorePages) {
		l.failure.note(err)
	}
	return err == nil
}

func (l *leaf) decodeRun() (err error) {
	if l.undecoded == 0 {
		if err := l.pages.next(); err != nil {
			return err
		}
		if l.runLength, err = l.values.startPage(&l.pages, l.room); err != nil {
			return err
		}
		l.undecoded = int(l.pages.header.count)
	}
	run := l.room.first(min(l.undecoded, l.runLength))
	if err := l.values.read(run); err != nil {
		return err
	}
	l.run, l.entry, l.value = run, 0, 0
	l.undecoded -= len(run.definitions)
	return nil
}

// definition returns the level of the next entry, which must exist.
func (l *leaf) definition() int16 {
	if !l.hasEntry() {
		l.failure.note(errTooFew)
		return -1
	}
	return l.run.definitions[l.entry]
}

// repetition returns the level of the next entry. The end of the chunk is like the start of a row.
func (l *leaf) repetition() int16 {
	if !l.hasEntry() {
		return 0
	}
	return l.run.repetitions[l.entry]
}

// skip passes an entry that stands for a NULL or an empty list, and must have that level.
func (l *leaf) skip(definition int16) {
	if l.definition() != definition {
		l.failure.note(errMisplaced)
	}
	l.entry++
}

// failure keeps a read's first error, so that appenders need not return one for each value.
type failure struct{ err error }

func (f *failure) note(err error) {
	if f.err == nil {
		f.err = err
	}
}
