package duckdb

import (
	"context"

	"github.com/typejig/typejig/drivers/duckdb/internal/source"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
)

// Kind is the kind of source of every table of a DuckDB file.
const Kind = source.Kind

// OpenDatabase returns the DuckDB database at a path, for reading only. It is also an export.Snapshotter.
// It fails if the file is missing, is no database, or is open for writing in another process. Until it is closed,
// no other process can write to the file.
func OpenDatabase(ctx context.Context, path string, dialects *dialect.Library) (export.Database, error) {
	return source.Open(ctx, path, dialects)
}
