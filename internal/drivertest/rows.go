package drivertest

import (
	"context"

	"github.com/typejig/typejig/drivers/csv"
	"github.com/typejig/typejig/drivers/parquet"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// Formats are the file formats by name, as export.Open takes them.
var Formats = map[string]export.Format{"parquet": parquet.Format, "csv": csv.Format}

// Rows is a source of two columns: an id that counts from First, and the same Note in every row.
type Rows struct {
	First, Count int64
	Note         string
}

// rowsPerBatch is small, so that a few rows make several parts.
const rowsPerBatch = 10

func (r Rows) Read(_ context.Context, _ export.Scan, out *export.Rows) error {
	for i := range r.Count {
		out.Columns[0].AppendInt(r.First + i)
		out.Columns[1].AppendBytes([]byte(r.Note))
		err := out.End(len(r.Note))
		if err == nil && (i+1)%rowsPerBatch == 0 {
			err = out.Flush()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Job returns an export of the rows into a folder, as Parquet in parts of ten rows. Its table is t.
func (r Rows) Job(folder export.Folder) export.Job { return r.NamedJob(folder, "t", "id", "note") }

// NamedJob is Job with other names for the table and its columns.
func (r Rows) NamedJob(folder export.Folder, table, id, note string) export.Job {
	layout := schema.Layout{Source: schema.Table{Name: table, Columns: []schema.Column{
		{Name: id, Type: schema.Type{Kind: schema.Int64}},
		{Name: note, Type: schema.Type{Kind: schema.String}, Nullable: true},
	}}}
	for _, column := range layout.Source.Columns {
		layout.Columns = append(layout.Columns, schema.Unchanged(column))
	}
	return export.Job{
		Input: export.Input{Reader: r, Layout: layout}, Source: "rows", Folder: folder, PartSize: 1,
		Types:    export.TypeManifest{Name: table, TargetTable: table, Columns: export.DescribeColumns(layout, nil)},
		Encoding: export.Encoding{FileFormat: "parquet", Compression: "snappy"}, Format: parquet.Format,
	}
}
