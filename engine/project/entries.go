package project

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/yamlfile"
)

// entries returns what a command is about: the project's entries, or the one that the settings' Source makes.
// With the project's, it also returns their faults.
func (p *Project) entries(names []string) ([]entry, error) {
	s := p.settings
	needsSource := len(s.Tables) > 0 || s.Query != "" || s.Name != "" || s.OmitSchema != nil
	named := slices.IndexFunc(p.file.Exports, func(e entry) bool { return slices.Contains(names, e.staticName()) })
	switch {
	case serverurl.Scheme(s.Name) != "":
		return nil, usagef("--name takes the export's name: give a URL to --source or --to")
	case s.Source == "" && needsSource:
		return nil, usagef("--table, --query, --name and --omit-schema need --source; " +
			"to act on some of a project's exports, name them as arguments")
	case s.Source == "":
		return p.projectEntries()
	case named >= 0 && len(names) > 1:
		return nil, usagef("--source swaps the input of one export, but %d are named", len(names))
	case named >= 0:
		return []entry{p.withSource(p.file.Exports[named], s.Source)}, nil
	case s.Query != "" && len(s.Tables) > 0:
		return nil, usagef("give --table or --query, not both")
	}
	e := entry{
		Name: s.Name, Source: yamlfile.Text{Value: s.Source}, Table: s.Tables, Query: s.Query, Exclude: s.Exclude,
		Views: s.Views, OmitSchema: s.OmitSchema, mayBeDatabase: p.mayBeDatabase(p.file, s.Source),
	}
	if s.Query != "" {
		e.Name = cmp.Or(e.Name, "query")
	}
	return []entry{e}, nil
}

// withSource gives an entry of one export another input.
func (p *Project) withSource(e entry, source string) entry {
	e.Name = e.staticName()
	e.Source = yamlfile.Text{Value: source}
	e.index = 0
	if e.mayBeDatabase = p.mayBeDatabase(p.file, source); !e.mayBeDatabase {
		e.Table = nil
		e.Query = ""
		e.Options.Where = yamlfile.Text{}
	}
	return e
}

// mayBeDatabase goes by how a source is written, and so needs no variable.
func (p *Project) mayBeDatabase(f file, source string) bool {
	_, isNamed := f.Sources[source]
	return isNamed || p.drivers.isDatabase(source)
}

func (p *Project) projectEntries() ([]entry, error) {
	if p.path == "" {
		return nil, usagef("there is no typejig.yaml here: give --source URL or FILE, or -c FILE")
	}
	if len(p.file.Exports) == 0 {
		return nil, fmt.Errorf("%s lists no exports: add one under exports, or give --source", p.path)
	}
	var errs []error
	for _, e := range p.file.Exports {
		if fault := e.fault(); fault != "" {
			errs = append(errs, fmt.Errorf("%s: %s", e.Options.At, fault))
		}
	}
	return p.file.Exports, errors.Join(errs...)
}

func (e entry) fault() string {
	switch {
	case e.Feed != "" && e.Query == "":
		return "an export of a feed needs a query"
	case e.Source.Value == "":
		return "an export needs a source: a name under sources, a URL, a file or a glob"
	case e.Query != "" && len(e.Table) > 0:
		return "an export has a table or a query, not both"
	case e.Query != "" && e.Name == "":
		return "an export of a query needs a name"
	}
	return ""
}

// entryOfFeed returns the entry that evidently has an export of a name, or nil.
func (f file) entryOfFeed(name string) *entry {
	for i, e := range f.Exports {
		listsIt := e.Name == "" && slices.Contains(e.Table, name)
		if name != "" && (e.staticName() == name || listsIt) {
			return &f.Exports[i]
		}
	}
	return nil
}

// staticName returns the name of an entry's one export, if that is known without asking its source.
func (e entry) staticName() string {
	if e.Name != "" || len(e.Table) > 0 || e.mayBeDatabase {
		return e.Name
	}
	source := serverurl.RedactObject(e.Source.Value)
	if isOneFile := strings.Contains(source, ".") && !hasGlob(source) && !variable.MatchString(source); isOneFile {
		return fileExportName(source)
	}
	return ""
}

// from is an entry's source as it is written, so that it is the same on every machine.
func (e entry) from() string {
	if e.mayBeDatabase {
		return serverurl.Redact(e.Source.Value)
	}
	return serverurl.RedactObject(e.Source.Value)
}

// tables returns the entry's names and patterns of tables.
func (e entry) tables() []string {
	if len(e.Table) == 0 {
		return []string{"*"}
	}
	return e.Table
}

// patterns returns those of its tables that are not names.
func (e entry) patterns() []string {
	return keep(e.tables(), func(table string) bool { return !pattern.IsLiteral(table) })
}
