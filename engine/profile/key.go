package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
)

// chooseKey takes the entry's primary key, or else the source's.
func (r *resolver) chooseKey() {
	if r.Entry.PrimaryKey == nil {
		r.key = r.Table.PrimaryKey
		return
	}
	var known, key []string
	for _, c := range r.Table.Columns {
		known = append(known, c.Name)
	}
	for _, added := range r.additions {
		known = append(known, added.name)
	}
	report := r.report(r.Entry.place().Under("primary_key"), "")
	for _, written := range r.Entry.PrimaryKey {
		switch name, found := r.findColumn(written, known); {
		case !found:
			message := fmt.Sprintf("primary_key names %q, which %s does not have", written, r.Table.Name)
			report.fail("unknown_column", message, suggest.Hint(written, known))
		case slices.Contains(key, name):
			report.fail("bad_setting", fmt.Sprintf("primary_key names %q twice", written), "")
		default:
			key = append(key, name)
		}
	}
	r.key = key
}

// findColumn returns the source name that is written: as it is, in another case, or as the profiles rename it.
func (r *resolver) findColumn(written string, known []string) (name string, found bool) {
	if slices.Contains(known, written) {
		return written, true
	}
	if i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, written) }); i >= 0 {
		return known[i], true
	}
	defer clear(r.exceeded) // the rehearsal has no key
	for _, m := range r.rehearse(r.attached).Columns {
		if m.Name == written {
			return m.Source.Name, true
		}
	}
	return "", false
}

func (r *resolver) mapPrimaryKey() {
	for _, name := range r.key {
		i := slices.IndexFunc(r.Layout.Columns, func(m schema.Mapping) bool { return m.Source.Name == name })
		if i < 0 || r.Layout.Columns[i].Conversion.Redact == schema.Cover {
			r.Layout.PrimaryKey = nil // part of a key is no key
			return
		}
		r.Layout.PrimaryKey = append(r.Layout.PrimaryKey, r.Layout.Columns[i].Name)
	}
}
