package export

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
)

// fileSieve is the sieve of files. In an increment it finds the lines that a file had before it grew. Among files that
// have an order, as those of different nights do in a new base, it finds the rows whose key a later one has too.
type fileSieve struct {
	*NewFiles
	byName map[string]*foundFile
	// latest has the last turn of each key. It is nil unless that matters.
	latest map[xxh3.Uint128]turn
	keys   *keyHasher
	// onContinued is told of an unfinished row that is no longer what was set aside.
	onContinued func(place)
}

// turn orders rows: by the run that has first exported them, and if the later file wins, by their file's place.
type turn struct{ run, place int32 }

func (t turn) isBefore(other turn) bool {
	return t.run < other.run || (t.run == other.run && t.place < other.place)
}

// thisRun comes after all the runs that are remembered.
const thisRun = math.MaxInt32

func (n *NewFiles) prepare(ctx context.Context, job *Job, progress *checkpoint) error {
	s, err := n.newSieve(ctx, job.Input, progress.stamp())
	s.onContinued = func(where place) {
		job.warn("%s was set aside as unfinished, and is now read differently, so it counts as a new row: "+
			"check that it has not taken in other rows", where)
	}
	job.step.newSieve = func() sieve { return s }
	for _, f := range n.found {
		if f.isRead && f.hasGrown() && f.stretches == nil && !n.All {
			job.step.mayRepeat = true
			job.warn("%s has grown, and not by whole lines, so all its rows are exported again", f.Name)
		}
	}
	return err
}

func (n *NewFiles) newSieve(ctx context.Context, input Input, run stamp) (*fileSieve, error) {
	s := &fileSieve{NewFiles: n, byName: map[string]*foundFile{}, onContinued: func(place) {}}
	turns := map[turn]bool{}
	for _, f := range n.found {
		if !f.isRead {
			continue
		}
		if s.byName[f.Name] = f; f.isNew {
			turns[s.turnOf(f, thisRun)] = true
		}
		for _, earlier := range f.stretches {
			if n.All {
				turns[s.turnOf(f, earlier.Run)] = true
			}
		}
	}
	if len(turns) < 2 || len(input.Layout.PrimaryKey) == 0 {
		return s, nil
	}
	s.latest, s.keys = map[xxh3.Uint128]turn{}, newKeyHasher(input.Layout)
	return s, input.eachConverted(ctx, run, func(b *batch, c *conversion, culprits []culprit) {
		for row := range b.len() {
			where, _ := b.placeOf(row)
			key, own := s.keys.hash(c, row), s.turnAt(where)
			if isWritten := culprits == nil || !culprits[row].exists(); isWritten && s.latest[key].isBefore(own) {
				s.latest[key] = own
			}
		}
	})
}

func (s *fileSieve) turnOf(f *foundFile, run int) turn {
	if !s.LaterWins {
		return turn{run: int32(run)}
	}
	return turn{run: int32(run), place: int32(f.place)}
}

// fileOf also finds the archive of a member. It returns nil for a name that it does not know.
func (s *fileSieve) fileOf(name string) (f *foundFile, isMember bool) {
	if f, isKnown := s.byName[name]; isKnown {
		return f, f != nil && f.Name != name
	}
	s.byName[name] = nil
	for _, f := range s.found {
		if f.isRead && strings.HasPrefix(name, f.Name+"/") {
			s.byName[name] = f
		}
	}
	return s.fileOf(name)
}

// turnAt returns the turn of the row at a place, and notes how far its file goes.
func (s *fileSieve) turnAt(where place) turn {
	f, isMember := s.fileOf(where.file)
	if f == nil {
		return turn{run: thisRun}
	}
	if isMember { // an archive does not grow by lines
		where.line = 1
	}
	f.lastLine = max(f.lastLine, where.line)
	if f.wasUnfinished.startsOn(where.line) && !s.All {
		s.onContinued(where)
		return s.turnOf(f, thisRun)
	}
	for _, earlier := range f.stretches {
		if where.line <= earlier.Through {
			return s.turnOf(f, earlier.Run)
		}
	}
	return s.turnOf(f, thisRun)
}

func (s *fileSieve) isExported(own turn) bool { return own.run != thisRun && !s.All }

// isOutdated reports whether a later turn has the row's key too.
func (s *fileSieve) isOutdated(own turn, c *conversion, row int) bool {
	return s.latest != nil && own.isBefore(s.latest[s.keys.hash(c, row)])
}

func (s *fileSieve) sift(b *batch, c *conversion, _ []culprit, repeats []bool) {
	b.bad = slices.DeleteFunc(b.bad, s.wasSetAside)
	for row := range repeats {
		where, _ := b.placeOf(row)
		own := s.turnAt(where)
		repeats[row] = s.isExported(own) || s.isOutdated(own, c, row)
	}
}

// wasSetAside reports whether an earlier run has quarantined a row as it is now, and notes an unfinished one.
func (s *fileSieve) wasSetAside(row badRow) bool {
	f, isMember := s.fileOf(row.place.file)
	if f == nil || isMember {
		return s.isExported(s.turnAt(row.place))
	}
	now := unfinishedRow{Line: row.Line, Size: len(row.Text)}
	if row.MayGoOn && now.Line > f.unfinished.Line {
		f.unfinished = now
	}
	isStillAsItWas := now == f.wasUnfinished && !s.All
	return isStillAsItWas || s.isExported(s.turnAt(row.place))
}

func (*fileSieve) takeOverlap() []byte { return nil }

// keyHasher tells rows apart by their keys, with so many bits that two never share a hash.
type keyHasher struct {
	places   []int
	spellers []convert.Speller
	text     []byte
}

func newKeyHasher(layout schema.Layout) *keyHasher {
	h := &keyHasher{places: keyPlaces(layout)}
	for _, place := range h.places {
		h.spellers = append(h.spellers, convert.NewJSONSpeller(layout.Columns[place].Type))
	}
	return h
}

func keyPlaces(layout schema.Layout) (places []int) {
	for i, m := range layout.Columns {
		if slices.Contains(layout.PrimaryKey, m.Name) {
			places = append(places, i)
		}
	}
	return places
}

func (h *keyHasher) hash(c *conversion, row int) xxh3.Uint128 {
	h.text = h.text[:0]
	for i, place := range h.places {
		h.text = h.spellers[i](h.text, c.out[place], row)
		h.text = binary.LittleEndian.AppendUint32(h.text, uint32(len(h.text)))
	}
	return xxh3.Hash128(h.text)
}

// eachConverted reads and converts the rows, and writes nothing.
func (in Input) eachConverted(ctx context.Context, run stamp, use func(*batch, *conversion, []culprit)) error {
	mapper, err := newMapper(in, run)
	if err != nil {
		return err
	}
	return pour(ctx, in.scan(), in.readAll, sink{consume: func(b *batch) error {
		c, err := mapper.convert(ctx, b)
		if err == nil {
			use(b, c, c.culprits())
			mapper.rows += int64(b.len())
		}
		return err
	}})
}
