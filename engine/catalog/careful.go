package catalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
)

// MigrateCarefully is Migrate for those who leave the destructive steps out. The others keep every value, and
// give a table that takes today's layout. The destructive ones come last, and remove what has been kept.
func MigrateCarefully(d *dialect.Dialect, published, today dialect.Table) ([]Step, error) {
	return migrator{Dialect: d}.migrateCarefully(published, today)
}

func (r migrator) migrateCarefully(old, now dialect.Table) ([]Step, error) {
	from, err := r.Plan(old)
	if err != nil {
		return nil, err
	}
	to, err := r.Plan(now)
	if err != nil {
		return nil, err
	}
	if old.Schema != now.Schema {
		return r.migrate(old, now)
	}
	h := halfway{migrator: r, old: asPlanned(old, from), now: asPlanned(now, to), from: from}
	if err := h.fill(); err != nil {
		return nil, err
	}
	harmless, err := r.migrate(h.old, h.table(h.sinceOld))
	if err != nil {
		return nil, err
	}
	rest, err := r.migrate(h.table(h.untilNow), h.now)
	for i := range rest {
		rest[i].Destructive = rest[i].SQL != ""
	}
	if !r.isLive && slices.ContainsFunc(rest, func(s Step) bool { return s.Destructive }) {
		const note = "until those are run, the table has more than the catalog: take its next migration from diff --to"
		rest = append(rest, Step{Note: note})
	}
	return slices.Concat(harmless, h.notes, rest), err
}

// asPlanned returns a table under the names that it has in the target.
func asPlanned(t dialect.Table, plan *dialect.Plan) dialect.Table {
	key := t.Layout.PrimaryKey
	t.Name, t.IdentifierCase = plan.TableName(), dialect.KeepCase
	t.Layout.Columns, t.Layout.PrimaryKey = slices.Clone(t.Layout.Columns), slices.Clone(key)
	for i, m := range t.Layout.Columns {
		t.Layout.Columns[i].Name = plan.ColumnName(i)
		if place := slices.Index(key, m.Name); place >= 0 {
			t.Layout.PrimaryKey[place] = plan.ColumnName(i)
		}
	}
	return t
}

// halfway is a table that holds the values of both the old layout and today's.
type halfway struct {
	migrator
	old, now dialect.Table
	from     *dialect.Plan
	// sinceOld and untilNow are its columns, with the source names that tie them to the one layout and to the other.
	sinceOld, untilNow []schema.Mapping
	// renamed has the name here of each old column.
	renamed map[string]string
	notes   []Step
}

func (h *halfway) table(columns []schema.Mapping) dialect.Table {
	t := h.now
	t.Layout.Columns, t.Layout.PrimaryKey = columns, nil
	for _, name := range h.old.Layout.PrimaryKey {
		t.Layout.PrimaryKey = append(t.Layout.PrimaryKey, h.renamed[name])
	}
	return t
}

func (h *halfway) add(sinceOld, untilNow schema.Mapping) {
	h.sinceOld, h.untilNow = append(h.sinceOld, sinceOld), append(h.untilNow, untilNow)
}

func (h *halfway) fill() error {
	old, now := h.old.Layout.Columns, h.now.Layout.Columns
	h.renamed = map[string]string{}
	for i, place := range matchColumns(old, now) {
		if place < 0 {
			h.add(now[i], now[i])
		} else if err := h.keep(place, now[i]); err != nil {
			return err
		}
	}
	for i, place := range matchColumns(now, old) {
		if place < 0 {
			left := h.leftOver(old[i])
			h.add(left, left)
		}
	}
	return nil
}

// keep gives a column a type for its old values and its new. If there is none, the old get a column of their own.
func (h *halfway) keep(place int, now schema.Mapping) error {
	old := h.old.Layout.Columns[place]
	kept, holdsBoth, err := h.commonType(old, now)
	if holdsBoth || h.isKey(old) || !h.canRename(place) {
		kept.Name, kept.Comment = now.Name, now.Comment
		kept.Nullable = old.Nullable || (now.Nullable && !h.isKey(old))
		h.renamed[old.Name] = kept.Name
		h.add(kept, kept)
		return err
	}
	left := h.leftOver(old)
	h.add(left, unrelated(left))
	h.add(unrelated(now), now)
	const note = "%q cannot keep its values beside today's: the old move to %q, " +
		"and the rows that are there have NULL in it until the table is loaded again"
	h.notes = append(h.notes, Step{Note: fmt.Sprintf(note, now.Name, left.Name)})
	return err
}

// unrelated returns a column that no other layout has.
func unrelated(m schema.Mapping) schema.Mapping {
	m.Source.Name += "\x00"
	return m
}

func (h *halfway) isKey(old schema.Mapping) bool {
	return slices.Contains(h.old.Layout.PrimaryKey, old.Name)
}

func (h *halfway) canRename(place int) bool {
	_, err := h.from.Alter(h.from, dialect.Alteration{Statement: "rename_column", Old: place, New: place})
	return err == nil
}

// leftOver returns a column that no load fills any more, under a name that today's layout does not need.
func (h *halfway) leftOver(old schema.Mapping) schema.Mapping {
	const longestStem = 40 // with a suffix, that is below each target's limit
	left := old
	left.Nullable = old.Nullable || !h.isKey(old)
	if hasName(h.now.Layout.Columns, old.Name) {
		stem := strings.ToValidUTF8(old.Name[:min(len(old.Name), longestStem)], "") + "_old"
		if isUpper := old.Name != strings.ToLower(old.Name) && old.Name == strings.ToUpper(old.Name); isUpper {
			stem = strings.ToUpper(stem)
		}
		taken := slices.Concat(h.old.Layout.Columns, h.now.Layout.Columns, h.sinceOld)
		left.Name = stem
		for n := 2; hasName(taken, left.Name); n++ {
			left.Name = stem + strconv.Itoa(n)
		}
	}
	h.renamed[old.Name] = left.Name
	return left
}

func hasName(columns []schema.Mapping, name string) bool {
	return slices.ContainsFunc(columns, func(m schema.Mapping) bool { return strings.EqualFold(m.Name, name) })
}

// commonType returns the old column with today's type, its own, or a number's that holds both.
func (h *halfway) commonType(old, now schema.Mapping) (common schema.Mapping, found bool, err error) {
	asNow := old
	asNow.Type, asNow.Members, asNow.SQLType = now.Type, now.Members, now.SQLType
	if h.widens(old, now) && castsAlike(old, now) {
		return asNow, true, nil
	}
	if h.isLive || !isFiner(old.Type, now.Type) {
		if found, err = h.takes(old, now); found || err != nil {
			return old, found, err
		}
	}
	asNow.Type = old.Type.Widen(now.Type)
	if asNow.Type.Kind.IsNumber() && !isFiner(asNow.Type, now.Type) && h.widens(old, asNow) {
		if found, err = h.takes(asNow, now); found || err != nil {
			return asNow, found, err
		}
	}
	return old, false, nil
}

// isFiner reports whether a column would round its values on becoming another type. Such a one is not left in
// place, because the next migration goes by the catalog, and would take that for a widening.
func isFiner(held, now schema.Type) bool {
	return held.Scale > now.Scale || (held.Kind == schema.Float64 && now.Kind != schema.Float64)
}

// takes reports whether a load puts today's column into one like held.
func (h *halfway) takes(held, now schema.Mapping) (bool, error) {
	alone := func(m schema.Mapping) (*dialect.Plan, error) {
		t := h.now
		m.Nullable = true
		t.Layout.Columns, t.Layout.PrimaryKey = []schema.Mapping{m}, nil
		return h.Plan(t)
	}
	there, err := alone(held)
	if err != nil || there.Status() == dialect.Fail {
		return false, err
	}
	if held.SQLType[h.Name] == "" && isRoomier(held.Type, now.Type) {
		return true, nil
	}
	wanted, err := alone(now)
	if err != nil {
		return false, err
	}
	shortfalls, err := wanted.Shortfalls(map[string]string{wanted.ColumnName(0): there.Columns[0].TargetType})
	return len(shortfalls) == 0, err
}

// isRoomier reports whether every target takes the values of one type into another, whatever its template shows.
func isRoomier(held, now schema.Type) bool {
	a, b := held.Kind, now.Kind
	isOneSort := (a == b && !a.IsNested()) || (a.IsText() && b.IsText()) || (a.IsFloat() && b.IsFloat()) ||
		(b.IsInteger() && (a.IsInteger() || a == schema.Decimal))
	return isOneSort && held.Holds(now)
}
