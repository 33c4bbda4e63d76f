package postgres_test

import (
	"context"
	"testing"

	"github.com/typejig/typejig/drivers/postgres"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/drivertest"
	"github.com/typejig/typejig/internal/testenv"
)

func openSource(ctx context.Context, url string, dialects *dialect.Library) (export.Database, error) {
	d, err := dialects.Get("postgres")
	if err != nil {
		return nil, err
	}
	return postgres.Open(ctx, url, d)
}

func TestSource(t *testing.T) {
	drivertest.Source(t, openSource, func(t *testing.T) drivertest.SourceDatabase {
		db := testenv.Postgres(t)
		return drivertest.SourceDatabase{
			Address:      db.URL,
			Kind:         schema.PostgresSource,
			Exec:         func(script string) { db.Exec(t, script) },
			Quote:        `"`,
			Binary:       "bytea",
			BinaryValue:  `'\x00ff'`,
			Timestamp:    "timestamp",
			CaselessText: `text COLLATE "und-x-icu"`,
			SlowQuery:    "SELECT 1 AS n FROM pg_sleep(60)",
		}
	})
}
