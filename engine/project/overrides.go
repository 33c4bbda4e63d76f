package project

import (
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/profile"
)

// sharedOverrides hands out the overrides that several tables share. Each goes
// to the tables that have its column, and is a mistake only if none has.
type sharedOverrides struct {
	exports []*selected
	byEntry map[*entry][]*selected
	columns map[*selected]map[string]bool
	// partial is set when the columns of only some of an entry's tables are known, so that an absent one proves
	// nothing. Sharded says the same of the whole run.
	partial, sharded bool
}

func (d *Description) newSharedOverrides(named bool) sharedOverrides {
	settings := d.project.settings
	s := sharedOverrides{
		exports: d.selected, byEntry: map[*entry][]*selected{}, columns: map[*selected]map[string]bool{},
		sharded: settings.Shard != "",
	}
	isNarrowed := len(settings.Exclude) > 0 && settings.Source == ""
	s.partial = named || s.sharded || isNarrowed || len(d.described) < len(d.selected)
	for _, x := range d.selected {
		s.byEntry[x.entry] = append(s.byEntry[x.entry], x)
	}
	for x, source := range d.described {
		s.columns[x] = make(map[string]bool, len(source.table.Columns))
		for _, c := range source.table.Columns {
			s.columns[x][c.Name] = true
		}
	}
	return s
}

// options returns an export's options: the settings over its own under tables, over its entry's.
func (s sharedOverrides) options(x *selected, fromSettings exportOptions) exportOptions {
	options := x.entry.Options
	if x.entry.staticName() == "" {
		options.Columns = s.share(options.Columns, x, s.byEntry[x.entry], s.partial)
	}
	fromSettings.Columns = s.share(fromSettings.Columns, x, s.exports, s.sharded)
	return fromSettings.over(x.entry.optionsFor(x.keys(), options))
}

type overrides = map[string]profile.Override

func (s sharedOverrides) share(shared overrides, x *selected, among []*selected, partial bool) overrides {
	own := maps.Clone(shared)
	maps.DeleteFunc(own, func(path string, _ profile.Override) bool {
		if s.has(x, path) {
			return false
		}
		// The first export keeps an override that none can use, and so reports it.
		mustReport := !partial && x == among[0]
		return !mustReport || slices.ContainsFunc(among, func(other *selected) bool { return s.has(other, path) })
	})
	return own
}

// has reports whether a path names one of the export's columns, or leads into one.
func (s sharedOverrides) has(x *selected, path string) bool {
	for !s.columns[x][path] {
		end := strings.LastIndexAny(path, ".[")
		if end < 0 {
			return false
		}
		path = path[:end]
	}
	return true
}
