package mysql_test

import (
	"testing"

	"github.com/typejig/typejig/drivers/mysql"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/drivertest"
)

func TestSource(t *testing.T) {
	for name, create := range servers {
		t.Run(name, func(t *testing.T) {
			drivertest.Source(t, mysql.Open, func(t *testing.T) drivertest.SourceDatabase {
				db := create(t)
				db.Exec(t, "ALTER DATABASE "+db.Name+" CHARACTER SET utf8mb4")
				return drivertest.SourceDatabase{
					Address:      db.URL,
					Kind:         schema.MySQLSource,
					Exec:         func(script string) { db.Exec(t, script) },
					Quote:        "`",
					Binary:       "BLOB",
					BinaryValue:  "x'00ff'",
					Timestamp:    "DATETIME(6)",
					CaselessText: "VARCHAR(20) COLLATE utf8mb4_general_ci",
					SlowQuery:    "SELECT id FROM t WHERE SLEEP(60) = 0",
				}
			})
		})
	}
}
