package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/suggest"
)

func hasGlob(path string) bool { return strings.ContainsAny(path, "*?[{") }

// selectFiles returns one export of all the files that a named entry matches,
// or an export for each file of an entry without a name.
func (p *Project) selectFiles(ctx context.Context, e entry, location string) ([]*selected, error) {
	paths, err := p.findFiles(ctx, location)
	if err != nil {
		return nil, err
	}
	if len(e.Table) > 0 || e.Query != "" {
		return nil, fmt.Errorf("%s is a file, so it has no table or query: remove that setting",
			serverurl.RedactObject(location))
	}
	if _, err := pattern.Compile(e.Exclude...); err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, e.excludesFile)
	if len(paths) == 0 {
		return nil, errors.New("exclude leaves no file")
	}
	if e.Name != "" {
		return []*selected{{name: e.Name, paths: paths}}, nil
	}
	exports := make([]*selected, len(paths))
	for i, path := range paths {
		exports[i] = &selected{name: fileExportName(path), source: serverurl.RedactObject(path), paths: []string{path}}
	}
	return exports, nil
}

func (e entry) excludesFile(path string) bool {
	excluded, _ := pattern.Compile(e.Exclude...) // a bad pattern fails the export
	return excluded.Match(filepath.Base(serverurl.RedactObject(path))) || excluded.Match(fileExportName(path))
}

// connectionString finds what may hold a password, and so is not repeated in a message.
var connectionString = regexp.MustCompile(`(?i)(^[^/]*@|:.*@|password=)`)

var globSymbol = regexp.MustCompile(`[*?\[\]{}]`)

// asGlob takes the leading folders of a location as they are spelled, for as long as they exist under that name.
// So a project may lie in a folder whose name has brackets.
func asGlob(location string) string {
	for end := len(location); end > 0; {
		end = strings.LastIndex(location[:end], "/")
		if info, err := os.Stat(location[:max(end, 0)]); err == nil && info.IsDir() {
			return globSymbol.ReplaceAllString(location[:end], `\$0`) + location[end:]
		}
	}
	return location
}

func globMatches(location, path string) bool {
	matches, _ := doublestar.Match(asGlob(location), path) // a bad pattern fails the export
	return matches || location == path
}

func (p *Project) findFiles(ctx context.Context, location string) ([]string, error) {
	if p.drivers.isObject(location) {
		return p.drivers.Files.Glob(p.watched(ctx), location)
	}
	info, err := os.Stat(location)
	switch {
	case p.drivers.isDatabase(location):
		return nil, fmt.Errorf("%s is a database, not a file of rows: to see a table's columns, use check --source",
			serverurl.Redact(location))
	case location == "-", err == nil && !info.IsDir():
		return []string{location}, nil
	case err == nil:
		return nil, fmt.Errorf("%s is a folder: name a file, or a glob such as %q",
			location, filepath.Join(location, "*.csv"))
	}
	var paths []string
	if hasGlob(location) {
		options := []doublestar.GlobOption{doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors()}
		paths, err = doublestar.FilepathGlob(asGlob(location), options...)
	}
	switch {
	case len(paths) == 0 && connectionString.MatchString(location):
		return nil, errors.New("the source is neither a file nor a URL such as " +
			"postgres://user:password@host/database or mysql://user:password@host/database")
	case !hasGlob(location) && filepath.Ext(location) == "" && len(p.file.Sources) > 0:
		name := filepath.Base(location)
		hint := suggest.Hint(name, slices.Sorted(maps.Keys(p.file.Sources)))
		return nil, fmt.Errorf("there is no source or file %q: %s", name, hint)
	case !hasGlob(location):
		return nil, fmt.Errorf("cannot read %s: %w", location, errors.Unwrap(err))
	}
	if err == nil && len(paths) == 0 {
		err = errors.New("no file matches")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", location, err)
	}
	slices.Sort(paths)
	return paths, nil
}

// fileExportName is a file's name without its folder, format or compression.
func fileExportName(path string) string {
	if path == "-" {
		return "stdin"
	}
	name := filepath.Base(serverurl.RedactObject(path))
	compression := filepath.Ext(name)
	if slices.Contains([]string{".gz", ".zst", ".zstd", ".bz2", ".zip"}, strings.ToLower(compression)) {
		name = strings.TrimSuffix(name, compression)
	}
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}
