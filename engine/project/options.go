package project

import (
	"cmp"
	"maps"
	"slices"

	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/internal/yamlfile"
)

// defaultFormat is what file_format means where it is not written.
const defaultFormat = "parquet"

func (o exportOptions) place() yamlfile.Place { return yamlfile.Place{Position: o.At, Field: o.Field} }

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
	// Another format's settings would not suit this one.
	if keepsFormat := o.FileFormat == "" || o.FileFormat == cmp.Or(base.FileFormat, defaultFormat); keepsFormat {
		o.Compression = cmp.Or(o.Compression, base.Compression)
		o.SpreadsheetSafe = cmp.Or(o.SpreadsheetSafe, base.SpreadsheetSafe)
	}
	if o.Where.Value == "" {
		o.Where = base.Where
	}
	o.LaterFileWins = cmp.Or(o.LaterFileWins, base.LaterFileWins)
	o.MinRows = cmp.Or(o.MinRows, base.MinRows)
	o.MaxQuarantined = cmp.Or(o.MaxQuarantined, base.MaxQuarantined)
	o.MaxShrink = cmp.Or(o.MaxShrink, base.MaxShrink)
	o.Namespace = cmp.Or(o.Namespace, base.Namespace)
	// A table that has another mode than its entry has no use for the entry's cursor.
	if keepsMode := o.Mode == "" || base.Mode == "" || o.isIncremental() || !base.isIncremental(); keepsMode {
		o.Cursor = cmp.Or(o.Cursor, base.Cursor)
		o.Lookback = cmp.Or(o.Lookback, base.Lookback)
		o.Deletes = cmp.Or(o.Deletes, base.Deletes)
	}
	o.Mode = cmp.Or(o.Mode, base.Mode)
	if len(o.ChunkByKey) == 0 {
		o.ChunkByKey = base.ChunkByKey
	}
	o.ChunkRows = cmp.Or(o.ChunkRows, base.ChunkRows)
	o.Parallel = cmp.Or(o.Parallel, base.Parallel)
	o.PartSize = cmp.Or(o.PartSize, base.PartSize)
	o.FileFormat = cmp.Or(o.FileFormat, base.FileFormat)
	o.TargetTable = cmp.Or(o.TargetTable, base.TargetTable)
	o.TargetSchema = cmp.Or(o.TargetSchema, base.TargetSchema)
	o.Add = slices.Concat(base.Add, o.Add)
	o.Accept = slices.Concat(base.Accept, o.Accept)
	if o.PrimaryKey == nil {
		o.PrimaryKey = base.PrimaryKey
	}
	o.At = cmp.Or(o.At, base.At)
	o.Field = cmp.Or(o.Field, base.Field)
	return o
}
