package project

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/osfile"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/serverurl"
)

// originOf is what the manifest records of where an export comes from, by which an entry later knows its own.
func (p *Project) originOf(x *planned) export.Origin {
	origin := export.Origin{From: x.entry.from(), Location: p.portable(x.source), OwnName: x.ownName}
	if p.path != "" && p.settings.Source == "" {
		origin.Project = filepath.Base(p.path)
	}
	if r := x.relation; r.Name != "" {
		origin.View = r.View
		origin.Qualified = !r.Unqualified
		origin.Elsewhere = r.Elsewhere
		origin.Patterns = x.entry.tables()
	}
	for _, f := range x.result.Findings {
		origin.Restricted = origin.Restricted || f.Code == "row_security" || f.Code == "hidden_columns"
	}
	return origin
}

// portable returns a URL as it is, and a path from the project's folder.
func (p *Project) portable(source string) string {
	if serverurl.Scheme(source) != "" || source == "-" {
		return source
	}
	return p.relativePath(source)
}

// kinship says how sure it is that a stored export came from an entry's source.
type kinship int

const (
	unrelated kinship = iota
	// sameName is a source that is written alike, and may be another project's or another environment's.
	sameName
	sameNameInProject
	sameLocation
)

func (p *Project) kinship(e entry, origin *export.Origin) kinship {
	where, err := p.locate(e.Source) // a load may lack the source's variables
	switch {
	case origin == nil:
		return unrelated
	case err == nil && databaseOf(origin.Location) == databaseOf(p.portable(where.shown())):
		return sameLocation
	case origin.From != e.from():
		return unrelated
	case origin.Project == filepath.Base(p.path):
		return sameNameInProject
	}
	return sameName
}

// databaseOf leaves out of a URL what does not change the database: the user, and how the scheme is spelled.
func databaseOf(location string) string {
	if u, err := url.Parse(location); err == nil && u.Host != "" {
		return strings.ToLower(u.Host) + u.Path
	}
	return location
}

// selector tells which stored exports an entry of tables or of files would give, without reaching its source.
type selector struct {
	project *Project
	entry
	// where has no address if a variable of the source is not set.
	where location
	// closest is the best kinship that any stored table has. Those that have less are another source's.
	closest kinship
}

func (p *Project) newSelector(e entry, among []*stored) selector {
	s := selector{project: p, entry: e, closest: sameName}
	s.where, _ = p.locate(e.Source)
	for _, candidate := range among {
		if origin := candidate.origin(); origin != nil && origin.Table != "" {
			s.closest = max(s.closest, p.kinship(e, origin))
		}
	}
	return s
}

// selects goes by the origin in the manifest or, where that has none, by the export's name alone.
func (s selector) selects(candidate *stored) bool {
	isOfTables := len(s.Table) > 0 || s.where.isDatabase()
	isOfFiles := !isOfTables && s.where.address != ""
	switch origin := candidate.origin(); {
	case origin != nil && origin.OwnName != "" && s.project.kinship(s.entry, origin) < s.closest:
		return false // it has this name because another source has a table like it
	case origin == nil && isOfFiles:
		return s.mayHaveNamedFile(candidate.name)
	case origin == nil:
		return s.mayHaveNamed(candidate.name)
	case origin.Table != "":
		isClosest := s.project.kinship(s.entry, origin) >= s.closest
		return !isOfFiles && s.selectsTable(candidate.plainName(), origin, isClosest)
	case origin.Query || isOfTables || candidate.plainName() != fileExportName(origin.Location):
		return false
	case s.where.isObject:
		return globMatches(s.where.shown(), origin.Location) && !s.excludesFile(origin.Location)
	case isOfFiles:
		path := s.project.resolvePath(filepath.FromSlash(origin.Location))
		return globMatches(osfile.Absolute(s.where.address), osfile.Absolute(path)) && !s.excludesFile(path)
	default:
		return origin.From == s.from() && !s.excludesFile(origin.Location)
	}
}

func (s selector) mayHaveNamedFile(name string) bool {
	glob := fileExportName(s.where.address)
	matches, _ := doublestar.Match(glob, name) // a bad pattern fails the export
	return (matches || glob == name) && !s.excludesFile(name+filepath.Ext(s.where.shown()))
}

// selectsTable lets a table that the entry names outright come from any source, as it would under a name.
func (e entry) selectsTable(name string, origin *export.Origin, sameSource bool) bool {
	r := export.Relation{
		Schema: origin.Schema, Name: origin.Table,
		View: origin.View, Unqualified: !origin.Qualified, Elsewhere: origin.Elsewhere,
	}
	if name != r.Name && name != qualified(r) {
		return false // it was given a name of its own
	}
	return slices.ContainsFunc(e.tables(), func(table string) bool {
		isLiteral := pattern.IsLiteral(table)
		// "users" finds audit.users only in a source that has no other, which the run of this export saw.
		isBare := isLiteral && !strings.Contains(table, ".")
		mayMeanAnother := isBare && name != r.Name && origin.Qualified && !slices.Contains(origin.Patterns, table)
		return (sameSource || isLiteral) && !mayMeanAnother && e.picks(table, r)
	})
}

// picks reports whether one of the entry's names or patterns takes a table, and its exclude leaves it.
func (e entry) picks(table string, r export.Relation) bool {
	e.Table = []string{table}
	_, err := chooseRelations([]export.Relation{r}, e)
	return err == nil
}

// mayHaveNamed reports whether a table of the entry could have an export of this name.
func (e entry) mayHaveNamed(name string) bool {
	if schemaName, table, isQualified := strings.Cut(name, "."); isQualified {
		r := export.Relation{Schema: schemaName, Name: table}
		return slices.ContainsFunc(e.tables(), func(table string) bool { return e.picks(table, r) })
	}
	// The table's schema is unknown, so it is taken to be whichever a pattern names.
	for _, excluded := range e.Exclude {
		if _, table, _ := strings.Cut(excluded, "."); table != "*" && matches(table, name) {
			return false
		}
	}
	return slices.ContainsFunc(e.tables(), func(table string) bool {
		if strings.HasPrefix(table, "/") && strings.Contains(table, `\.`) {
			table = "*" // no schema can be read out of a regular expression
		}
		schemaName, _, _ := strings.Cut(table, ".")
		return e.picks(table, export.Relation{Schema: strings.Trim(schemaName, "\"`"), Name: name, Unqualified: true})
	})
}

func matches(written, value string) bool { return matchesAny([]string{written}, []string{value}) }

// matchesAny reports whether any pattern matches any value. With a bad pattern among them, none does.
func matchesAny(patterns, values []string) bool {
	set, err := pattern.Compile(patterns...)
	return err == nil && slices.ContainsFunc(values, set.Match)
}
