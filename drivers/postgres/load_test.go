package postgres_test

import (
	"testing"

	"github.com/typejig/typejig/drivers/postgres"
	"github.com/typejig/typejig/internal/drivertest"
	"github.com/typejig/typejig/internal/testenv"
)

func TestMain(m *testing.M) { drivertest.Main(m, postgres.NewDestination) }

func TestDestination(t *testing.T) {
	drivertest.Destination(t, postgres.NewDestination, func(t *testing.T) drivertest.Target {
		db := testenv.Postgres(t)
		// A load must not rely on the server's default.
		db.Exec(t, "ALTER DATABASE "+db.Name+" SET default_transaction_isolation = 'repeatable read'")
		return drivertest.Target{
			Address:   db.URL,
			Query:     func(sql string) string { return db.Text(t, sql) },
			Tables:    "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
			Quote:     `"`,
			LosesARow: `statements: {copy: "COPY {{ .Table }} ({{ .ColumnList }}) FROM STDIN WHERE id > 1"}`,
		}
	})
}
