package mysql_test

import (
	"testing"

	"github.com/typejig/typejig/drivers/mysql"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
)

// Without the locks, a table could be swapped between the snapshot and the query's turn.
func TestASnapshotLocksTheTablesOfAQuery(t *testing.T) {
	const query = "SELECT id FROM t"
	must := func(t *testing.T, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, create := range servers {
		t.Run(name, func(t *testing.T) {
			db := create(t)
			db.Exec(t, "CREATE TABLE t (id INT)")
			dialects, err := dialect.NewLibrary()
			must(t, err)
			source, err := mysql.Open(t.Context(), db.URL, dialects)
			must(t, err)
			defer func() { must(t, source.Close()) }()
			table, err := source.DescribeQuery(t.Context(), query)
			must(t, err)

			scans := []export.Scan{{Table: table, Query: query}}
			snapshot, err := source.(export.Snapshotter).Snapshot(t.Context(), scans)
			must(t, err)
			defer func() { must(t, snapshot.Close()) }()

			db.Exec(t, `CREATE PROCEDURE try_rename() BEGIN
				DECLARE CONTINUE HANDLER FOR 1205 BEGIN END;
				SET SESSION lock_wait_timeout = 1;
				RENAME TABLE t TO renamed;
			END`)
			db.Exec(t, "CALL try_rename()")
			if got := db.Text(t, "SHOW TABLES"); got != "t" {
				t.Errorf("the table is called %s, want t", got)
			}
		})
	}
}
