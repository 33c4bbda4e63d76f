package duckdb_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/typejig/typejig/drivers/duckdb"
	"github.com/typejig/typejig/engine/load"
	"github.com/typejig/typejig/internal/drivertest"
	"github.com/typejig/typejig/internal/testenv"
)

func openDestination(_ context.Context, path string) (load.Destination, error) {
	return duckdb.NewDestination(path)
}

func TestMain(m *testing.M) { drivertest.Main(m, openDestination) }

const losesARow = `
statements:
  files: "(FROM read_parquet({{ literal .Glob }}) WHERE id > 1)"`

func TestDestination(t *testing.T) {
	drivertest.Destination(t, openDestination, func(t *testing.T) drivertest.Target {
		path := filepath.Join(t.TempDir(), "w.duckdb")
		query := func(sql string) string {
			if _, err := os.Stat(path); err != nil {
				return testenv.DuckDB(t, "", sql) // the file is the driver's to create
			}
			return testenv.DuckDB(t, path, sql)
		}
		return drivertest.Target{
			Address: path, Query: query, Quote: `"`, LosesARow: losesARow,
			Tables: "SELECT table_name FROM duckdb_tables()",
		}
	})
}
