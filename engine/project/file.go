package project

import (
	"errors"
	"fmt"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// The comment on each key below is its help in text editors. Keys that are tagged late do not matter to a load,
// which may lack their variables. Those tagged raw are expanded only when they are used, so that a command needs
// no secret for a server that it does not reach.

const fileVersion = 1

// file is typejig.yaml.
type file struct {
	// The format's version: 1.
	Version *int `yaml:"version"`
	// Connections by name.
	Sources map[string]sourceEntry `yaml:"sources"`
	// Profiles for the exports that list none, in order.
	DefaultProfiles []yamlfile.Text `yaml:"default_profiles,late"`
	// Profiles for every export, after its own.
	RequiredProfiles []yamlfile.Text `yaml:"required_profiles,late"`
	// Folders of profiles. Built-ins come last.
	ProfilePaths []yamlfile.Text `yaml:"profile_paths,late"`
	// Folders of dialect templates.
	TemplatePaths []yamlfile.Text `yaml:"template_paths"`
	// Where exports go: a folder, or s3://, gs:// or azblob://.
	Out string `yaml:"out"`
	// The number of workers.
	Parallel int `yaml:"parallel,late"`
	// The size at which a part ends, such as 256MB.
	PartSize string `yaml:"part_size,late"`
	// The folder of published layouts.
	Catalog string `yaml:"catalog,late"`
	// The most of a table's rows that a replace or a merge may take, such as 50%.
	MaxShrink yamlfile.Text `yaml:"max_shrink"`
	// Whether lossy and unsupported columns warn or fail.
	Policy policyEntry `yaml:"policy,late"`
	// The secret for redact: hash. Leave it in a ${VARIABLE}.
	RedactKey yamlfile.Text `yaml:"redact_key,raw"`
	// What --target defaults to, with each target's settings.
	Targets map[string]targetSettings `yaml:"targets"`
	// The tables, queries and files to export.
	Exports []entry `yaml:"exports"`

	At      schema.Position
	Outline yamlfile.Outline
	// unsetVariables names those that late keys lack.
	unsetVariables error
}

type sourceEntry struct {
	// A database's URL or file. Leave the password in a ${VARIABLE}.
	URL yamlfile.Text `yaml:"url,raw"`
}

type policyEntry struct {
	// warn (the default) or fail.
	Lossy yamlfile.Text `yaml:"lossy"`
	// fail (the default) or warn.
	Unsupported yamlfile.Text `yaml:"unsupported"`
}

type targetSettings struct {
	// Where the target finds the out folder.
	Location string `yaml:"location,late"`
	// The target's schema or dataset.
	Schema yamlfile.Text `yaml:"schema,late"`
	// keep, lower or upper.
	IdentifierCase dialect.Case `yaml:"identifier_case"`
	// fail, replace, append or merge.
	IfExists dialect.IfExists `yaml:"if_exists"`
	// Partitioning, clustering and the like, as SQL.
	TableOptions tableOptions `yaml:"table_options"`

	At schema.Position
}

// tableOptions holds each option's SQL; a list is joined with commas.
type tableOptions map[string][]string

// entry is an item of exports. It stands for one export, or for one a table or file.
type entry struct {
	// The export's name. By default the table's or the file's.
	Name string `yaml:"name"`
	// A name under sources, a URL, a file or an object in a bucket, a glob of those, or -.
	Source yamlfile.Text `yaml:"source,raw"`
	// Table names or patterns. By default every table.
	Table []string `yaml:"table"`
	// A SELECT, in place of table.
	Query string `yaml:"query,late"`
	// A published export, whose mappings the query's columns take.
	Feed string `yaml:"feed,late"`
	// Patterns of tables or files to leave out.
	Exclude []string `yaml:"exclude"`
	// Let patterns match views too.
	Views bool `yaml:"views"`
	// The schemas whose tables' exports are named without them. Once it is set, no name changes by itself.
	OmitSchema []string `yaml:"omit_schema,late"`
	// Settings of single tables under a pattern.
	Tables map[string]exportOptions `yaml:"tables"`
	// How to read a file, where detection is not enough.
	Read ReadOptions `yaml:"read,late"`

	Options exportOptions `yaml:",inline"`
	// index is the entry's place among the project's.
	index int
	// mayBeDatabase is set if Source is a database, or a name under sources.
	mayBeDatabase bool
}

// exportOptions are the keys that an entry sets for all its tables, and tables for one.
type exportOptions struct {
	// Profiles in order. Each attribute that a later one sets replaces the earlier one.
	Profiles []yamlfile.Text `yaml:"profiles,late"`
	// Overrides, by source name.
	Columns map[string]profile.Override `yaml:"columns,late"`
	// An SQL condition on the rows.
	Where yamlfile.Text `yaml:"where,late"`
	// The export's subfolder in the catalog.
	Namespace string `yaml:"namespace,late"`
	// full (one snapshot), chunked (short queries that can be resumed) or incremental (what has changed).
	Mode string `yaml:"mode,late"`
	// What an incremental export follows: a timestamp, a growing integer or, on PostgreSQL, xmin.
	Cursor string `yaml:"cursor,late"`
	// How far behind the cursor to read again: a time such as 10m, or for an integer a count.
	Lookback string `yaml:"lookback,late"`
	// ignore (the default), or remove to have a merge remove the rows that the source has lost.
	Deletes string `yaml:"deletes,late"`
	// Of an incremental export's files that share a key, let the one whose name sorts last win.
	LaterFileWins *bool `yaml:"later_file_wins,late"`
	// The columns of the unique key that cuts chunks.
	ChunkByKey []string `yaml:"chunk_by_key,late"`
	// The most rows in a chunk.
	ChunkRows int `yaml:"chunk_rows,late"`
	// The number of workers.
	Parallel int `yaml:"parallel,late"`
	// The size at which a part ends, such as 256MB.
	PartSize string `yaml:"part_size,late"`
	// parquet or csv.
	FileFormat string `yaml:"file_format,late"`
	// snappy, zstd, gzip or none.
	Compression string `yaml:"compression,late"`
	// Keep CSV cells that look like formulas as text. Such files cannot be loaded.
	SpreadsheetSafe *bool `yaml:"spreadsheet_safe,late"`
	// Fewer rows fail the export, and the previous one stays.
	MinRows *int `yaml:"min_rows,late"`
	// The most rows that may be quarantined: a number, or a percentage such as the default 1%.
	MaxQuarantined yamlfile.Text `yaml:"max_quarantined,late"`
	// The most of a table's rows that a replace or a merge may take, such as 50%.
	MaxShrink yamlfile.Text `yaml:"max_shrink"`
	// The table's name in the target, or a template such as {{ .Source }}_{{ .Table }}. By default the export's.
	TargetTable string `yaml:"target_table,late"`
	// The table's schema in the target, or a template such as raw_{{ .Schema }}.
	TargetSchema *string `yaml:"target_schema,late"`
	// Columns to add after the source's, and changes to those that profiles add.
	Add []profile.Addition `yaml:"add,late"`
	// The columns of the primary key, in place of the source's. [] removes it.
	PrimaryKey []string `yaml:"primary_key,late"`
	// Warnings about the whole export that are meant: query_aliases, and those that start with cursor_.
	Accept []string `yaml:"accept,late"`
	// Partitioning, clustering and the like, as SQL, by target.
	TableOptions map[string]tableOptions `yaml:"table_options,late"`

	At    schema.Position
	Field string `yaml:",field"`
}

func init() { yamlfile.Schemas["project"] = yamlfile.SchemaOf[file] }

func (p *Project) parseFile(data []byte) (f file, err error) {
	expand := func(value string) (string, error) { return p.expandVariables(value, nil) }
	unset, err := yamlfile.DecodeLate(p.path, data, &f, expand)
	if err != nil {
		return f, errors.Join(err, unset)
	}
	if f.Version != nil && *f.Version != fileVersion {
		return f, fmt.Errorf("%s: version %d is not one that this typejig reads: write version: %d, or upgrade",
			f.At, *f.Version, fileVersion)
	}
	f.unsetVariables = unset
	for i := range f.Exports {
		e := &f.Exports[i]
		e.index = i
		if feed := f.entryOfFeed(e.Feed); e.Source.Value == "" && feed != nil {
			e.Source = feed.Source
		}
		e.mayBeDatabase = p.mayBeDatabase(f, e.Source.Value)
	}
	return f, nil
}

func (p policyEntry) resolve() (profile.Policy, error) {
	for _, choice := range []yamlfile.Text{p.Lossy, p.Unsupported} {
		if choice.Value != "" && choice.Value != "warn" && choice.Value != "fail" {
			return profile.Policy{}, fmt.Errorf("%s: a policy is warn or fail, not %q", choice.Position, choice.Value)
		}
	}
	return profile.Policy{FailLossy: p.Lossy.Value == "fail", AllowUnsupported: p.Unsupported.Value == "warn"}, nil
}
