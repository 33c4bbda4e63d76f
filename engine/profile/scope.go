package profile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/suggest"
	"github.com/typejig/typejig/internal/yamlfile"
)

type scopeFile struct {
	// Any of postgres, mysql, sqlite, duckdb, csv, json, parquet, database and file.
	Kinds []string `yaml:"kinds"`
	// Patterns over a file's path in the project; ** crosses folders.
	Path []string `yaml:"path"`
	// Patterns over the source's name under sources.
	Connection []string `yaml:"connection"`
	// Patterns over the source's schema.
	Schema []string `yaml:"schema"`
	// Patterns over the source's table.
	Table []string `yaml:"table"`
	// Patterns over the export's namespace.
	Namespace []string `yaml:"namespace"`
	At        yamlfile.Place
}

// defaultKinds are those that a scope may name until Library.SetKinds says which there are.
var defaultKinds = []schema.SourceKind{
	schema.PostgresSource, schema.MySQLSource, schema.CSVSource, schema.JSONSource, schema.ParquetSource,
	schema.XLSXSource,
}

// subject is what a scope is tested against.
type subject struct {
	kind                                 schema.SourceKind
	connection, schema, table, namespace string
	paths                                []string
	// partial is set for a profile's test, where what is not stated is in scope.
	partial bool
	// readsAnyTable is set for a query, which no schema or table rules out.
	readsAnyTable bool
}

// scopeField is one field of a scope that is set.
type scopeField struct {
	name     string
	patterns []string
	values   func(subject) []string
	matches  func(value string) bool
}

type scope []scopeField

func compileScope(f scopeFile, known []schema.SourceKind, report *faults) scope {
	named := func(name string, patterns []string, value func(subject) string) scopeField {
		set, err := pattern.Compile(patterns...)
		if err != nil {
			report.on(name).fail("bad_pattern", err.Error(), "")
		}
		values := func(s subject) []string { return []string{value(s)} }
		return scopeField{name: name, patterns: patterns, values: values, matches: set.Match}
	}
	return slices.DeleteFunc(scope{
		kindsField(f.Kinds, known, report.on("kinds")),
		pathField(f.Path, report.on("path")),
		named("connection", f.Connection, func(s subject) string { return s.connection }),
		named("schema", f.Schema, func(s subject) string { return s.schema }),
		named("table", f.Table, func(s subject) string { return s.table }),
		named("namespace", f.Namespace, func(s subject) string { return s.namespace }),
	}, func(field scopeField) bool { return len(field.patterns) == 0 })
}

func kindsField(kinds []string, known []schema.SourceKind, report *faults) scopeField {
	var scopeKinds []string
	for _, kind := range known {
		scopeKinds = append(scopeKinds, string(kind))
	}
	scopeKinds = append(scopeKinds, "database", "file")
	for i, kind := range kinds {
		kinds[i] = strings.ToLower(kind)
		if !slices.Contains(scopeKinds, kinds[i]) {
			report.fail("bad_setting", fmt.Sprintf("unknown kind %q", kind), suggest.Hint(kind, scopeKinds))
		}
	}
	matches := func(kind string) bool {
		group := "file"
		if schema.SourceKind(kind).IsDatabase() {
			group = "database"
		}
		return slices.Contains(kinds, kind) || slices.Contains(kinds, group)
	}
	values := func(s subject) []string { return []string{string(s.kind)} }
	return scopeField{name: "kind", patterns: kinds, values: values, matches: matches}
}

// literalSymbols escapes what doublestar would take for a class or a choice.
var literalSymbols = strings.NewReplacer("[", `\[`, "{", `\{`, "}", `\}`, `\`, `\\`)

// pathField matches as shells do: * stays within a folder, and ** crosses folders.
func pathField(patterns []string, report *faults) scopeField {
	var globs, expressions []string
	for _, p := range patterns {
		if len(p) > 1 && p[0] == '/' && p[len(p)-1] == '/' {
			expressions = append(expressions, p)
			continue
		}
		globs = append(globs, literalSymbols.Replace(strings.ToLower(path.Clean(p))))
	}
	set, err := pattern.Compile(expressions...)
	if err != nil {
		report.fail("bad_pattern", err.Error(), "")
	}
	matches := func(file string) bool {
		globMatches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, strings.ToLower(file)) }
		return set.Match(file) || slices.ContainsFunc(globs, globMatches)
	}
	values := func(s subject) []string { return s.paths }
	return scopeField{name: "path", patterns: patterns, values: values, matches: matches}
}

// excludes says why the subject is outside the scope, if it is.
func (sc scope) excludes(s subject) string {
	for _, field := range sc {
		if s.readsAnyTable && (field.name == "schema" || field.name == "table") {
			continue
		}
		values := field.values(s)
		if len(values) == 0 || values[0] == "" {
			if s.partial {
				continue
			}
			return fmt.Sprintf("the scope asks for a %s, and this source has none", field.name)
		}
		for _, value := range values {
			if !field.matches(value) {
				return fmt.Sprintf("%s %q is not %s", field.name, value, strings.Join(field.patterns, " or "))
			}
		}
	}
	return ""
}
