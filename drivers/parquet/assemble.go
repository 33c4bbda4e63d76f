package parquet

import (
	"fmt"

	pqschema "github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

const (
	// slotBytes is about what a vector spends on any value, NULL included.
	slotBytes = 8
	// maxListBytes ends a list that a few bytes of a file would grow until memory ran out.
	maxListBytes = 100 << 20
)

var errLongList = fmt.Errorf("a list is larger than the limit of %d MiB", maxListBytes>>20)

// appender appends the next value of a column or a part of one, NULL included.
type appender func(out *vector.Vector)

// assembler makes appenders, which put values together from the entries of leaves. They go a row at a time, as
// nothing but a value's decoded size says how many rows fit in a batch.
type assembler struct {
	failure
	leaves    []*leaf
	runLength int
	stored    []byte
	// bytes is what the batch has so far, and listStart what it had before the current outermost list.
	bytes, listStart int
}

// appender reads what a file stores as one type into a vector of another that holds it.
func (a *assembler) appender(s *shape, wanted schema.Type) appender {
	switch stored := s.Type; {
	case stored.Kind == schema.List && wanted.Kind == schema.List:
		return a.list(s, wanted)
	case s.isVariant && s.isNullable() && wanted.Kind == schema.Struct:
		return withVariantNulls(wanted, a.structure(s, wanted))
	case stored.Kind == schema.Struct && wanted.Kind == schema.Struct:
		return a.structure(s, wanted)
	case stored.Equal(wanted), stored.Kind == schema.Binary && wanted.Kind == schema.Binary,
		stored.Kind.IsText() && (wanted.Kind.IsText() || wanted.Kind == schema.Interval),
		stored.Kind == schema.Float32 && wanted.Kind == schema.Float64: // its shortest spelling is another float64
		return a.scalar(s)
	}
	return a.widener(s, wanted)
}

// absent stands for a column or a field that the file lacks.
func (a *assembler) absent(wanted schema.Type) appender {
	size := nullBytes(wanted)
	return func(out *vector.Vector) {
		a.bytes += size
		out.AppendNull()
	}
}

func nullBytes(t schema.Type) int {
	size := slotBytes
	for _, field := range t.Fields {
		size += nullBytes(field.Type)
	}
	return size
}

func (a *assembler) scalar(s *shape) appender {
	values, appendValue := newScalars(s, a.runLength)
	if _, isUntyped := s.column.LogicalType().(pqschema.NullLogicalType); isUntyped {
		appendValue = func(_ int, out *vector.Vector) int {
			out.AppendNull()
			return 0
		}
	}
	room := levels{definitions: make([]int16, a.runLength), repetitions: make([]int16, a.runLength), full: s.present}
	l := &leaf{shape: s, failure: &a.failure, values: values, room: room, pages: pages{stored: &a.stored}}
	a.leaves = append(a.leaves, l)
	return func(out *vector.Vector) {
		switch {
		case !l.hasEntry():
			a.note(errTooFew)
		case l.run.definitions[l.entry] == l.run.full:
			a.bytes += appendValue(l.value, out)
			l.value++
		case l.run.definitions[l.entry] == s.reached:
			out.AppendNull()
		default:
			a.note(errMisplaced)
		}
		a.bytes += slotBytes
		l.entry++
	}
}

// nullable adds NULL to the appender of a list or a struct. Each of its leaves has one entry for that.
func (a *assembler) nullable(s *shape, wanted schema.Type, leaves []*leaf, present appender) appender {
	if !s.isNullable() {
		return present
	}
	null := a.absent(wanted)
	return func(out *vector.Vector) {
		if leaves[0].definition() >= s.present {
			present(out)
			return
		}
		skip(leaves, s.reached)
		null(out)
	}
}

func skip(leaves []*leaf, definition int16) {
	for _, l := range leaves {
		l.skip(definition)
	}
}

func (a *assembler) list(s *shape, wanted schema.Type) appender {
	first := len(a.leaves)
	element := a.appender(s.members[0], *wanted.Elem)
	leaves, isOutermost := a.leaves[first:], s.continued == 1
	return a.nullable(s, wanted, leaves, func(out *vector.Vector) {
		if a.bytes += slotBytes; isOutermost {
			a.listStart = a.bytes
		}
		hasMore := leaves[0].definition() > s.present
		if !hasMore {
			skip(leaves, s.present)
		}
		for hasMore && a.err == nil {
			element(out.Children[0])
			if a.bytes-a.listStart > maxListBytes {
				a.note(errLongList)
			}
			hasMore = a.repetition(leaves) == s.continued
		}
		out.EndList()
	})
}

// repetition returns the level of the leaves' next entries, on which they must agree.
func (a *assembler) repetition(leaves []*leaf) int16 {
	level := leaves[0].repetition()
	for _, l := range leaves[1:] {
		if l.repetition() != level {
			a.note(errMisplaced)
		}
	}
	return level
}

func (a *assembler) structure(s *shape, wanted schema.Type) appender {
	first := len(a.leaves)
	stored := newNames(len(s.members), func(i int) string { return s.Type.Fields[i].Name })
	fields := make([]appender, len(wanted.Fields))
	for i, field := range wanted.Fields {
		if place, found := stored.find(field.Name); found {
			fields[i] = a.appender(s.members[place], field.Type)
		} else {
			fields[i] = a.absent(field.Type)
		}
	}
	var passField func()
	if len(a.leaves) == first { // only a field's levels say where there is a struct
		passField = a.discarder(s.members[0])
	}
	return a.nullable(s, wanted, a.leaves[first:], func(out *vector.Vector) {
		if passField != nil {
			passField()
		}
		for i, appendField := range fields {
			appendField(out.Children[i])
		}
		out.EndStruct()
	})
}

func (a *assembler) discarder(s *shape) func() {
	read, value := a.appender(s, s.Type), vector.New(s.Type)
	return func() {
		value.Truncate(0)
		read(value)
	}
}

// widener goes by a value's fixed spelling, which is exact for every type.
func (a *assembler) widener(s *shape, wanted schema.Type) appender {
	read, value, spell := a.appender(s, s.Type), vector.New(s.Type), convert.NewSpeller(s.Type)
	if wanted.Kind == schema.JSON {
		spell = convert.NewJSONSpeller(s.Type)
	}
	decode := func(text []byte, out *vector.Vector) { out.AppendReject(string(text), "is not a "+string(wanted.Kind)) }
	if !wanted.Kind.IsNested() {
		decode = convert.NewDecoder(wanted)
	}
	null := a.absent(wanted)
	var text []byte
	return func(out *vector.Vector) {
		value.Truncate(0)
		switch read(value); {
		case a.err != nil:
			return
		case len(value.Rejects) > 0:
			text = append(text[:0], value.Rejects[0].Text...)
		case value.Null[0]:
			null(out)
			return
		default:
			text = spell(text[:0], value, 0)
		}
		a.bytes += len(text)
		decode(text, out)
	}
}
