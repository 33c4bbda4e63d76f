package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/internal/testenv"
)

func TestChinookArrivesInDuckDB(t *testing.T) {
	for server, source := range map[string]struct{ file, start, tables string }{
		"postgres": {"postgres.sql", `\c chinook;`, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"},
		"mysql":    {"mysql.sql", "USE `Chinook`;", "SHOW TABLES"},
	} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			_, dump, _ := strings.Cut(read(t, testenv.Shared(t, "data/chinook/"+source.file)), source.start)
			db, folder := servers[server](t), t.TempDir()
			db.Exec(t, dump)
			typejig(t, folder, "export", "--source", db.URL, "--profile", "snake-case", "--target", "duckdb")

			warehouse := filepath.Join(folder, "warehouse.duckdb")
			tables := strings.Fields(db.Text(t, source.tables))
			if len(tables) != 11 {
				t.Fatalf("Chinook has the tables %v", tables)
			}
			for _, table := range tables {
				query := "SELECT * FROM " + table + " ORDER BY 1, 2"
				loaded := duckDB(t, warehouse, read(t, folder, "out", table, "load.duckdb.sql")+query)
				if diff := cmp.Diff(db.Text(t, query), loaded); diff != "" {
					t.Errorf("%s (-source +DuckDB):\n%s", table, diff)
				}
			}
			got := duckDB(t, warehouse, "SELECT count(invoice_id), sum(total), any_value(typeof(total)) FROM invoice")
			if want := "412|2328.60|DECIMAL(10,2)"; got != want {
				t.Errorf("invoices: got %s, want %s", got, want)
			}
		})
	}
}
