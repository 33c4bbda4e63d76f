package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/serverurl"
)

// selects reports whether an entry of tables or of files would give a stored export, without reaching the source.
// It goes by the origin in the manifest or, where that has none, by the export's name alone.
func (p *Project) selects(e entry, s *stored) bool {
	location, _, err := p.locate(e.Source)
	if err != nil {
		location = "" // a load may lack the source's variables
	}
	isFile := len(e.Table) == 0 && location != "" && !isDatabaseURL(location)
	switch origin := s.origin(); {
	case origin == nil && isFile:
		matches, _ := doublestar.Match(fileExportName(location), s.name)
		return (matches || fileExportName(location) == s.name) && !e.excludesFile(s.name+filepath.Ext(location))
	case origin == nil:
		return e.mayHaveNamed(s.name)
	case origin.Table != "":
		return !isFile && e.selectsTable(s.name, origin, e.isSourceOf(origin, location))
	case origin.Query || len(e.Table) > 0 || isDatabaseURL(location) || s.name != fileExportName(origin.Location):
		return false
	case location == "":
		return origin.From == e.from() && !e.excludesFile(origin.Location)
	default:
		path := p.resolvePath(filepath.FromSlash(origin.Location))
		return globMatches(Absolute(location), Absolute(path)) && !e.excludesFile(path)
	}
}

func (e entry) isSourceOf(origin *export.Origin, location string) bool {
	return origin.From == e.from() || (location != "" && origin.Location == serverurl.Redact(location))
}

// selectsTable lets a table that the entry names outright come from any source, as it would under a name.
func (e entry) selectsTable(name string, origin *export.Origin, sameSource bool) bool {
	r := export.Relation{
		Schema: origin.Schema, Name: origin.Table, View: origin.View, Unqualified: !origin.Qualified, Elsewhere: origin.Elsewhere,
	}
	if name != r.Name && name != qualified(r) {
		return false // it was given a name of its own
	}
	return slices.ContainsFunc(e.tables(), func(table string) bool {
		isLiteral := pattern.IsLiteral(table)
		// "users" finds audit.users only in a source that has no other, which the run of this export saw.
		mayMeanAnother := isLiteral && !strings.Contains(table, ".") && name != r.Name && origin.Qualified &&
			!slices.Contains(origin.Patterns, table)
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

func matches(written, value string) bool {
	set, err := pattern.Compile(written)
	return err == nil && set.Match(value)
}
