package project

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/suggest"
)

// Export is one table, query or feed, resolved. If a finding is an error, the
// other fields may be incomplete.
type Export struct {
	Name string
	// Source is the source's URL or path, without secrets.
	Source   string
	Findings []schema.Finding
	export.Input
	Traces   []profile.Trace
	Types    export.TypeManifest
	Encoding export.Encoding
	PartSize int64
	// Workers read the export together, and Parallel is how many the run may have while it does.
	Workers, Parallel int
	// Published is the export's catalog entry, if it has one, and Changes are how today's layout differs.
	Published *catalog.Entry
	Changes   []catalog.Change
	// Withheld is set for a new table under a published pattern, and Vanished for a published one that has gone.
	Withheld, Vanished bool
	// Survey is set once the rows have been inspected.
	Survey *export.Survey
	// Plans has a plan for each of the project's targets.
	Plans []*dialect.Plan

	entry      *entry
	options    exportOptions
	connection string
	database   export.Database
	relation   export.Relation
	paths      []string
	table      schema.Table
	sourceErr  error
	result     *profile.Result
}

// Failed reports whether any finding is an error.
func (e *Export) Failed() bool { return schema.HasErrors(e.Findings) }

func (e *Export) fail(at schema.Position, code, message, fix string) {
	e.Findings = append(e.Findings, failure(at, code, message, fix))
}

func failure(at schema.Position, code, message, fix string) schema.Finding {
	return schema.Finding{Severity: schema.Error, Code: code, Message: message, Fix: fix, Position: at}
}

// Use says what a command wants of exports that are published.
type Use int

// The uses.
const (
	// Ruled follows the catalog, and checks the source and the profiles against it.
	Ruled Use = iota
	// Offline follows the catalog, and reaches neither source nor profiles.
	Offline
	// Fresh gives the layout that publishing would write now.
	Fresh
)

// Exports resolves the exports of the given names, or all of them. What is
// wrong with one export is in its findings; an error stops the whole command.
func (p *Project) Exports(ctx context.Context, names []string, use Use) ([]*Export, error) {
	exports, err := p.Describe(ctx, names, use)
	if err != nil {
		return nil, err
	}
	return exports, cmp.Or(p.Resolve(exports, len(names) > 0, use), ctx.Err())
}

// Describe is the half of Exports that reaches the sources.
func (p *Project) Describe(ctx context.Context, names []string, use Use) ([]*Export, error) {
	entries, err := p.entries(names)
	if err != nil {
		return nil, err
	}
	exports, err := p.list(ctx, entries, names, use)
	if err != nil {
		return nil, err
	}
	p.listed = exports
	exports = keep(exports, func(e *Export) bool {
		// With --source, the entry has had the flag already.
		isExcluded := p.flags.Source == "" && p.excludedByFlag(append(e.keys(), e.Name))
		return e.sourceErr != nil || (p.inShard(e.Name) && !isExcluded)
	})
	for _, e := range exports {
		if e.Published != nil && use != Fresh && len(p.flags.Profiles)+len(p.flags.Columns) > 0 {
			return nil, Usagef("%s is published, so the catalog decides its layout: leave out --profile and --column, or change the project and publish again", e.Name)
		}
	}
	online := keep(exports, func(e *Export) bool {
		return !e.Vanished && (use == Fresh || !e.Withheld) && (use != Offline || e.Published == nil)
	})
	describeTables(ctx, online)
	for _, e := range online {
		p.describe(ctx, e, use)
	}
	return exports, nil
}

// Resolve is the other half. Named says that these are only some of the project's exports.
func (p *Project) Resolve(exports []*Export, named bool, use Use) error {
	flagOptions, err := p.flags.options()
	if err != nil {
		return err
	}
	var results []*profile.Result
	partial := named || (len(p.flags.Exclude) > 0 && p.flags.Source == "") || slices.ContainsFunc(exports, func(e *Export) bool { return len(e.table.Columns) == 0 })
	sharing := newSharedOverrides(exports, partial, p.flags.Shard != "")
	for _, e := range exports {
		e.options = sharing.options(e, flagOptions)
		if err := p.decide(e, use, named); err != nil {
			return err
		}
		if e.result != nil {
			results = append(results, e.result)
		}
	}
	profile.WarnShadowed(results...)
	for _, e := range exports {
		if err := p.plan(e, use); err != nil {
			return err
		}
	}
	checkTargetTables(exports)
	p.shareWorkers(exports)
	return nil
}

// list returns the named exports. It reaches only the sources that it must.
func (p *Project) list(ctx context.Context, entries []entry, names []string, use Use) ([]*Export, error) {
	allStatic := len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		return !slices.ContainsFunc(entries, func(e entry) bool { return e.staticName() == name })
	})
	var all []*Export
	for i := range entries {
		e := &entries[i]
		if name := e.staticName(); len(names) == 0 || slices.Contains(names, name) || (name == "" && !allStatic) {
			exports, err := p.expandPublished(ctx, e, use)
			if err != nil {
				return nil, err
			}
			all = append(all, exports...)
		} else if name != "" {
			all = append(all, &Export{Name: name, entry: e})
		}
	}
	checkCollisions(all, "export name", "give one of them another name, or for files read as one, give the glob a name",
		func(e *Export) string { return e.Name })
	if len(names) == 0 {
		return all, nil
	}
	known := make([]string, len(all))
	for i, e := range all {
		known[i] = e.Name
	}
	for _, name := range names {
		if slices.Contains(known, name) {
			continue
		}
		if unlisted := keep(all, func(e *Export) bool { return e.sourceErr != nil }); len(unlisted) > 0 {
			return unlisted, nil // the name may well be one of theirs
		}
		return nil, Usagef("there is no export %q: %s", name, suggest.Hint(name, known))
	}
	return keep(all, func(e *Export) bool { return slices.Contains(names, e.Name) }), nil
}

// expand returns the exports of an entry, or one that says why there are none.
func (p *Project) expand(ctx context.Context, e *entry, published []*catalog.Entry) (exports []*Export) {
	location, connection, err := p.locate(e.Source)
	if err == nil && isDatabaseURL(location) {
		exports, err = p.tableExports(ctx, *e, location, func(r export.Relation) bool {
			return slices.ContainsFunc(published, func(entry *catalog.Entry) bool { return isPublishedAs(r, entry) })
		})
	} else if err == nil {
		exports, err = p.fileExports(*e, location)
	}
	if err != nil {
		name := cmp.Or(e.staticName(), strings.Join(e.Table, ","), connection, "source")
		return []*Export{{Name: name, entry: e, sourceErr: err}}
	}
	for _, x := range exports {
		x.entry, x.connection, x.Source = e, connection, cmp.Or(x.Source, serverurl.Redact(location))
	}
	var known []string
	for _, x := range exports {
		known = append(known, x.keys()...)
	}
	for _, key := range slices.Sorted(maps.Keys(e.Tables)) {
		if !slices.Contains(known, key) {
			exports[0].fail(e.Tables[key].At, "unknown_table", fmt.Sprintf("tables names %q, which the export does not read", key), suggest.Hint(key, known))
		}
	}
	return exports
}

// keys are the names by which an entry's tables may refer to the export.
func (e *Export) keys() []string {
	if e.relation.Name == "" {
		return []string{e.Name}
	}
	return []string{e.relation.Name, qualified(e.relation)}
}

func (p *Project) describe(ctx context.Context, e *Export, use Use) {
	switch {
	case e.sourceErr != nil:
	case e.database == nil:
		e.Reader, e.table, e.sourceErr = p.describeFiles(ctx, e, use)
	case e.entry.Query != "":
		e.Reader, e.Query = e.database, e.entry.Query
		e.table, e.sourceErr = e.database.DescribeQuery(ctx, e.Query)
	default:
		e.Reader = e.database
	}
	if e.relation.Name == "" {
		e.table.Name = e.Name
	}
	if e.sourceErr != nil {
		at := e.entry.Source.Position
		if named, ok := p.file.Sources[e.entry.Source.Value]; ok && len(e.entry.Table) == 0 {
			at = named.URL.Position
		}
		e.fail(at, "source", e.sourceErr.Error(), "")
	}
}

func checkTargetTables(exports []*Export) {
	checkCollisions(keep(exports, func(e *Export) bool { return !e.Failed() && e.result != nil }), "target table", "set target_table for one of them",
		func(e *Export) string { return e.Types.TargetTable })
}

// checkCollisions fails the exports whose names of one sort are equal, ignoring case.
func checkCollisions(exports []*Export, sort, fix string, name func(*Export) string) {
	first := map[string]*Export{}
	for _, e := range exports {
		if e.sourceErr != nil {
			continue
		}
		other, taken := first[strings.ToLower(name(e))]
		if !taken {
			first[strings.ToLower(name(e))] = e
			continue
		}
		message := fmt.Sprintf("the %ss %q and %q are the same, ignoring case", sort, name(other), name(e))
		other.fail(e.entry.Options.At, "duplicate_export", message, fix)
		e.fail(e.entry.Options.At, "duplicate_export", message, fix)
	}
}
