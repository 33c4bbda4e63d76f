package mysql_test

import (
	"testing"

	"github.com/typejig/typejig/drivers/mysql"
	"github.com/typejig/typejig/internal/drivertest"
	"github.com/typejig/typejig/internal/testenv"
)

func TestMain(m *testing.M) { drivertest.Main(m, mysql.NewDestination) }

var servers = map[string]func(testing.TB) *testenv.Database{"mysql": testenv.MySQL, "mariadb": testenv.MariaDB}

const losesARow = `
types: [{when: name == "id", target_type: BIGINT, cast_sql: "{{ .Column }}"}]
statements: {cast_stage: "INSERT INTO {{ .Table }} SELECT * FROM _typejig_stage WHERE id > 1"}`

func TestDestination(t *testing.T) {
	for name, create := range servers {
		t.Run(name, func(t *testing.T) {
			drivertest.Destination(t, mysql.NewDestination, func(t *testing.T) drivertest.Target {
				db := create(t)
				return drivertest.Target{
					Address:   db.URL,
					Query:     func(sql string) string { return db.Text(t, sql) },
					Tables:    "SHOW TABLES",
					Quote:     "`",
					LosesARow: losesARow,
				}
			})
		})
	}
}
