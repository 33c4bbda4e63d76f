package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/yamlfile"
)

// entries returns what the command is about: the project's exports, or the one
// entry that --source makes.
func (p *Project) entries(names []string) ([]entry, error) {
	f := p.flags
	if serverurl.Scheme(f.Name) != "" {
		return nil, Usagef("--name takes the export's name: give a URL to --source or --to")
	}
	if f.Source == "" {
		if len(f.Tables) > 0 || f.Query != "" || f.Name != "" || f.OmitSchema != nil {
			return nil, Usagef("--table, --query, --name and --omit-schema need --source; to act on some of a project's exports, name them as arguments")
		}
		return p.projectEntries()
	}
	source := yamlfile.Text{Value: f.Source}
	if i := slices.IndexFunc(p.file.Exports, func(e entry) bool { return slices.Contains(names, e.staticName()) }); i >= 0 {
		if len(names) > 1 {
			return nil, Usagef("--source swaps the input of one export, but %d are named", len(names))
		}
		swapped := p.file.Exports[i]
		swapped.Name, swapped.Source = swapped.staticName(), source
		if !isDatabaseURL(f.Source) && p.file.Sources[f.Source].URL.Value == "" {
			swapped.Table, swapped.Query, swapped.Options.Where = nil, "", yamlfile.Text{}
		}
		return []entry{swapped}, nil
	}
	if f.Query != "" && len(f.Tables) > 0 {
		return nil, Usagef("give --table or --query, not both")
	}
	e := entry{Name: f.Name, Source: source, Table: f.Tables, Query: f.Query, Exclude: f.Exclude, Views: f.Views, OmitSchema: f.OmitSchema}
	_, e.hasNamedSource = p.file.Sources[f.Source]
	if f.Query != "" {
		e.Name = cmp.Or(e.Name, "query")
	}
	return []entry{e}, nil
}

func (p *Project) projectEntries() ([]entry, error) {
	if p.path == "" {
		return nil, Usagef("there is no typejig.yaml here: give --source URL or FILE, or -c FILE")
	}
	if len(p.file.Exports) == 0 {
		return nil, fmt.Errorf("%s lists no exports: add one under exports, or give --source", p.path)
	}
	var errs []error
	for i, e := range p.file.Exports {
		if feed := slices.IndexFunc(p.file.Exports, func(other entry) bool { return other.gives(e.Feed) }); e.Source.Value == "" && feed >= 0 {
			e.Source = p.file.Exports[feed].Source
			p.file.Exports[i] = e
		}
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

// gives reports whether an entry evidently has an export of a name.
func (e entry) gives(name string) bool {
	return name != "" && (e.staticName() == name || (e.Name == "" && slices.Contains(e.Table, name)))
}

// staticName returns the name of an entry's one export, if that is known without asking its source.
func (e entry) staticName() string {
	if e.Name != "" || len(e.Table) > 0 || e.hasNamedSource || serverurl.Scheme(e.Source.Value) != "" {
		return e.Name
	}
	if source := e.Source.Value; strings.Contains(source, ".") && !hasGlob(source) && !variable.MatchString(source) {
		return fileExportName(source)
	}
	return ""
}

// locate returns the URL or path of an entry's source, and its name if it has one.
func (p *Project) locate(source yamlfile.Text) (location, name string, err error) {
	if named, ok := p.file.Sources[source.Value]; ok {
		name, source = source.Value, named.URL
	}
	if source.File == "" {
		return source.Value, name, nil // from the command line
	}
	if location, err = expandVariables(source.Value, escapeCredential); err != nil {
		return "", name, err
	}
	return p.resolvePath(location), name, nil
}

// escapeCredential lets the password of postgres://me:${PASSWORD}@host hold any character.
func escapeCredential(before, value, after string) string {
	if serverurl.Scheme(before) == "" || strings.Contains(before, "@") || !strings.Contains(after, "@") {
		return value
	}
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

// optionsFor lays what the entry's tables have under any of an export's keys over some options.
func (e entry) optionsFor(keys []string, options exportOptions) exportOptions {
	for _, key := range keys {
		if own, ok := e.Tables[key]; ok {
			options = own.over(options)
		}
	}
	return options
}

// over returns o with the gaps filled from base.
func (o exportOptions) over(base exportOptions) exportOptions {
	if o.Profiles == nil {
		o.Profiles = base.Profiles
	}
	columns := map[string]profile.Override{}
	maps.Copy(columns, base.Columns)
	for name, override := range o.Columns {
		columns[name] = override.Over(base.Columns[name])
	}
	o.Columns = columns
	tableOptions := map[string]tableOptions{}
	maps.Copy(tableOptions, base.TableOptions)
	maps.Copy(tableOptions, o.TableOptions)
	o.TableOptions = tableOptions
	if o.FileFormat == "" || o.FileFormat == cmp.Or(base.FileFormat, "parquet") {
		// Another format's settings would not suit this one.
		o.Compression = cmp.Or(o.Compression, base.Compression)
		o.SpreadsheetSafe = cmp.Or(o.SpreadsheetSafe, base.SpreadsheetSafe)
	}
	if o.Where.Value == "" {
		o.Where = base.Where
	}
	o.MinRows = cmp.Or(o.MinRows, base.MinRows)
	o.MaxShrink = cmp.Or(o.MaxShrink, base.MaxShrink)
	o.Namespace = cmp.Or(o.Namespace, base.Namespace)
	o.Mode = cmp.Or(o.Mode, base.Mode)
	if len(o.ChunkByKey) == 0 {
		o.ChunkByKey = base.ChunkByKey
	}
	o.ChunkRows = cmp.Or(o.ChunkRows, base.ChunkRows)
	o.Parallel = cmp.Or(o.Parallel, base.Parallel)
	o.PartSize = cmp.Or(o.PartSize, base.PartSize)
	o.FileFormat = cmp.Or(o.FileFormat, base.FileFormat)
	o.TargetTable = cmp.Or(o.TargetTable, base.TargetTable)
	o.At = cmp.Or(o.At, base.At)
	return o
}

// options returns the export options that the flags set.
func (f Flags) options() (exportOptions, error) {
	o := exportOptions{
		Where: yamlfile.Text{Value: f.Where}, Mode: f.Mode, ChunkByKey: f.ChunkByKey, ChunkRows: f.ChunkRows, Parallel: f.Parallel, PartSize: f.PartSize,
		FileFormat: f.FileFormat, Compression: f.Compression, Columns: map[string]profile.Override{},
	}
	if f.MinRows != 0 {
		o.MinRows = &f.MinRows
	}
	for _, name := range f.Profiles {
		o.Profiles = append(o.Profiles, yamlfile.Text{Value: name})
	}
	for _, setting := range f.Columns {
		at := strings.LastIndex(setting, "=")
		if at <= 0 || at == len(setting)-1 {
			return o, Usagef("--column takes NAME=TYPE, as in 'amount=decimal(18,2)', not %q", setting)
		}
		o.Columns[setting[:at]] = profile.Override{Target: profile.Target{Type: new(setting[at+1:])}}
	}
	return o, nil
}
