package project

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
)

// selected is the first stage of an export: an entry has given it a name, and a table, query or files to read.
type selected struct {
	name string
	// ownName is the name that it would have had, if it is named after its target table instead.
	ownName string
	entry   *entry
	// source is the URL or path, without secrets, and connection its name under sources.
	source, connection string
	// kind is empty for files, whose format is not known yet.
	kind schema.SourceKind
	// database is nil for files, and for an export that only the catalog knows. Relation is zero for a query.
	database export.Database
	relation export.Relation
	paths    []string
	// newFiles is set once the paths of an incremental export have been compared with its folder.
	newFiles *export.NewFiles
	// published is its catalog entry, if it has one.
	published *catalog.Entry
	standing  standing
	findings  findings
	// entryKeys counts, for each of the keys of its entry's exports, how many of them have it.
	entryKeys map[string]int
	// reportsEntry is set for the one export of an entry that has the findings about them all.
	reportsEntry bool
}

// standing says whether a selected export can go on to be described.
type standing int

const (
	listed standing = iota
	// unlisted stands for all the exports of an entry whose source could not be listed. Its findings say why.
	unlisted
	// withheld is a new table under a published pattern, and vanished a published one that has gone.
	withheld
	vanished
)

// keys are the names by which an entry's tables may refer to the export.
func (s *selected) keys() []string {
	if s.relation.Name == "" {
		return []string{s.plainName()}
	}
	return []string{s.relation.Name, qualified(s.relation)}
}

// plainName is the name that the entry gives the export, whatever others there are.
func (s *selected) plainName() string { return cmp.Or(s.ownName, s.name) }

// selectExports returns the named exports, or all, of every shard. It reaches only the sources that it must.
func (p *Project) selectExports(
	ctx context.Context, names []string, use Use, origins folderOrigins,
) ([]*selected, error) {
	entries, err := p.entries(names)
	if err != nil {
		return nil, err
	}
	needsListing := len(names) == 0 || slices.ContainsFunc(names, func(name string) bool {
		return !slices.ContainsFunc(entries, func(e entry) bool { return e.staticName() == name })
	})
	var all []*selected
	for i := range entries {
		e := &entries[i]
		name := e.staticName()
		if isWanted := len(names) == 0 || slices.Contains(names, name) || (name == "" && needsListing); isWanted {
			own, err := p.expandPublished(ctx, e, use)
			if err != nil {
				return nil, err
			}
			all = append(all, own...)
		} else if name != "" {
			all = append(all, &selected{name: name, entry: e}) // only so that no other takes its name
		}
	}
	p.nameAfterTargets(all, names, origins)
	checkExportNames(all)
	if len(names) == 0 {
		return all, nil
	}
	return pickByName(all, names)
}

func checkExportNames(all []*selected) {
	var claims []claim
	for _, s := range all {
		if s.standing != unlisted {
			fail := func(f schema.Finding) { s.findings.add(f) }
			claims = append(claims, claim{name: s.name, entry: s.entry, fail: fail})
		}
	}
	const fix = "give one of them another name, or for files read as one, give the glob a name; " +
		`tables of two sources need a target_table such as "{{ .Source }}_{{ .Table }}"`
	checkCollisions(claims, "export name", fix)
}

func pickByName(all []*selected, names []string) ([]*selected, error) {
	known := make([]string, len(all))
	for i, s := range all {
		known[i] = s.name
	}
	// A name that no export has stands for those that would have had it.
	isMeant := func(s *selected, name string) bool {
		return s.name == name || (s.ownName == name && name != "" && !slices.Contains(known, name))
	}
	for _, name := range names {
		if slices.ContainsFunc(all, func(s *selected) bool { return isMeant(s, name) }) {
			continue
		}
		if failed := keep(all, func(s *selected) bool { return s.standing == unlisted }); len(failed) > 0 {
			return failed, nil // the name may well be one of theirs
		}
		return nil, usagef("there is no export %q: %s", name, suggest.Hint(name, known))
	}
	return keep(all, func(s *selected) bool {
		return slices.ContainsFunc(names, func(name string) bool { return isMeant(s, name) })
	}), nil
}

// expand returns the exports of an entry, or one that says why there are none.
func (p *Project) expand(ctx context.Context, e *entry, published []*catalog.Entry) (all []*selected) {
	where, err := p.locate(e.Source)
	if err == nil && where.isDatabase() {
		all, err = p.selectTables(ctx, *e, where, published)
	} else if err == nil {
		all, err = p.selectFiles(ctx, *e, where.address)
	}
	if err != nil {
		name := cmp.Or(e.staticName(), strings.Join(e.Table, ","), where.connection, "source")
		return []*selected{{name: name, entry: e, standing: unlisted, findings: findings{p.sourceFailure(e, err)}}}
	}
	named := map[string]int{}
	for _, s := range all {
		s.entry = e
		s.connection = where.connection
		if where.driver != nil {
			s.kind = where.driver.Kind
		}
		s.source = cmp.Or(s.source, where.shown())
		for _, key := range s.keys() {
			named[key]++
		}
	}
	for _, s := range all {
		s.entryKeys = named
	}
	all[0].reportsEntry = true
	return all
}

// unknownTables reports the keys under the entry's tables that name none of its exports.
func (s *selected) unknownTables() (found findings) {
	if !s.reportsEntry {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(s.entry.Tables)) {
		if s.entryKeys[key] == 0 {
			message := fmt.Sprintf("tables names %q, which the export does not read", key)
			hint := suggest.Hint(key, slices.Sorted(maps.Keys(s.entryKeys)))
			found.failAt(s.entry.Tables[key].place(), "unknown_table", message, hint)
		}
	}
	return found
}

// sourceFailure places an error of an entry's source where that source is written.
func (p *Project) sourceFailure(e *entry, err error) schema.Finding {
	at := e.Source.Position
	if named, ok := p.file.Sources[e.Source.Value]; ok && len(e.Table) == 0 {
		at = named.URL.Position
	}
	return failure(at, "source", err.Error(), "")
}

// ownShare leaves out the exports of other shards, and those that the settings exclude.
func (p *Project) ownShare(all []*selected) []*selected {
	return keep(all, func(s *selected) bool {
		// With a Source in the settings, the entry has had their Exclude already.
		isExcluded := p.settings.Source == "" && p.isExcluded(append(s.keys(), s.name))
		return s.standing == unlisted || (p.shard.has(s.name) && !isExcluded)
	})
}
