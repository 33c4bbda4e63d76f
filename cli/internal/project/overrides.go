package project

import (
	"maps"
	"strings"

	"github.com/typejig/typejig/engine/profile"
)

// sharedOverrides hands out the overrides that several tables share. Each goes
// to the tables that have its column, and is a mistake only if none has.
type sharedOverrides struct {
	exports []*Export
	byEntry map[*entry][]*Export
	// partial is set when only some exports were asked for, so an absent column proves nothing.
	partial, sharded bool
	columns          map[*Export]map[string]bool
}

func newSharedOverrides(exports []*Export, named, sharded bool) sharedOverrides {
	s := sharedOverrides{exports: exports, partial: named || sharded, sharded: sharded, byEntry: map[*entry][]*Export{}, columns: map[*Export]map[string]bool{}}
	for _, e := range exports {
		s.byEntry[e.entry] = append(s.byEntry[e.entry], e)
		s.columns[e] = make(map[string]bool, len(e.table.Columns))
		for _, c := range e.table.Columns {
			s.columns[e][c.Name] = true
		}
	}
	return s
}

// options returns an export's options: the flags over its own under tables, over its entry's.
func (s sharedOverrides) options(e *Export, flags exportOptions) exportOptions {
	options := e.entry.Options
	if e.entry.staticName() == "" {
		options.Columns = s.share(options.Columns, e, s.byEntry[e.entry], s.partial)
	}
	options = e.entry.optionsFor(e.keys(), options)
	flags.Columns = s.share(flags.Columns, e, s.exports, s.sharded)
	return flags.over(options)
}

func (s sharedOverrides) share(overrides map[string]profile.Override, e *Export, among []*Export, partial bool) map[string]profile.Override {
	own := maps.Clone(overrides)
	maps.DeleteFunc(own, func(path string, _ profile.Override) bool {
		if s.has(e, path) {
			return false
		}
		// The first export keeps an override that none can use, and so reports it.
		return partial || e != among[0] || len(keep(among, func(other *Export) bool { return s.has(other, path) })) > 0
	})
	return own
}

// has reports whether a path names one of the export's columns, or leads into one.
func (s sharedOverrides) has(e *Export, path string) bool {
	for !s.columns[e][path] {
		end := strings.LastIndexAny(path, ".[")
		if end < 0 {
			return false
		}
		path = path[:end]
	}
	return true
}
