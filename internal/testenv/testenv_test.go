package testenv

import (
	"context"
	"database/sql"
	"net/url"
	"path/filepath"
	"reflect"
	"testing"
)

func TestDatabases(t *testing.T) {
	servers := []struct {
		name    string
		create  func(testing.TB) *Database
		connect func(context.Context, *url.URL) (session, error)
	}{
		{"postgres", Postgres, connectPostgres},
		{"mysql", MySQL, connectMySQL},
		{"mariadb", MariaDB, connectMySQL},
	}
	for _, server := range servers {
		t.Run(server.name, func(t *testing.T) {
			db := server.create(t)
			db.Exec(t, `CREATE TABLE v (price decimal(10,2), word text, blank text, absent text);
				INSERT INTO v VALUES (1.5, 'é🙂', '', NULL);`)
			want := [][]sql.NullString{{{String: "1.50", Valid: true}, {String: "é🙂", Valid: true}, {Valid: true}, {}}}
			if got := db.Query(t, "SELECT * FROM v"); !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}

			if db.session.exec(t.Context(), "SELECT 1; SELECT * FROM missing") == nil {
				t.Error("an error in a later statement went unnoticed")
			}

			u, err := url.Parse(db.URL)
			if err != nil {
				t.Fatal(err)
			}
			name := u.User.Username()
			for _, user := range []*url.Userinfo{url.UserPassword(name, "wrong"), url.User(name)} {
				u.User = user
				if s, err := server.connect(t.Context(), u); err == nil {
					t.Errorf("logged in as %s", user)
					_ = s.Close()
				}
			}
		})
	}
}

func TestDuckDB(t *testing.T) {
	file := filepath.Join(t.TempDir(), "test.duckdb")
	DuckDB(t, file, "CREATE TABLE v AS SELECT NULL, TIMESTAMPTZ '2024-01-01 02:00:00+02';")
	if got, want := DuckDB(t, file, "FROM v"), "NULL|2024-01-01 00:00:00+00"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPython(t *testing.T) {
	if got := Python(t, "import sys, pyarrow, sqlglot\nprint(sys.argv[1])", "é"); got != "é" {
		t.Errorf("got %q, want %q", got, "é")
	}
}
