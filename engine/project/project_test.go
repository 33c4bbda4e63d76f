package project_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // registers the database/sql driver

	"github.com/typejig/typejig/drivers"
	"github.com/typejig/typejig/engine/project"
)

// workspace is a project's folder, with a SQLite database shop.sqlite beside the project file.
type workspace struct {
	*testing.T
	folder string
	// env is all that the project sees of the environment.
	env map[string]string
	// warnings are those of the last project that was opened, each after its export's name.
	warnings []string
}

const shop = `
CREATE TABLE orders (id INTEGER PRIMARY KEY, total DECIMAL(9,2), note TEXT);
INSERT INTO orders VALUES (1, 12.5, 'a'), (2, 0.1, NULL), (3, 7, 'c'), (4, 1, 'd');
CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT);
INSERT INTO users VALUES (1, 'a@example.com');
CREATE VIEW big AS SELECT id FROM orders WHERE total > 5;`

func newWorkspace(t *testing.T, projectFile string) *workspace {
	w := &workspace{T: t, folder: t.TempDir(), env: map[string]string{}}
	w.write("typejig.yaml", projectFile)
	w.write("data/a.csv", "id,day\n1,2024-01-31\n2,2024-02-01\n")
	w.write("data/b.csv", "id\n3\n")
	w.sql(shop)
	return w
}

func (w *workspace) path(name string) string { return filepath.Join(w.folder, name) }

func (w *workspace) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *workspace) write(name, content string) {
	w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
	w.check(os.WriteFile(w.path(name), []byte(content), 0o666))
}

func (w *workspace) sql(script string) {
	w.Helper()
	db, err := sql.Open("sqlite", w.path("shop.sqlite"))
	w.check(err)
	defer db.Close()
	_, err = db.Exec(script)
	w.check(err)
}

func (w *workspace) options(settings project.Settings) project.Options {
	w.warnings = nil
	return project.Options{
		Drivers: drivers.All(), Path: w.path("typejig.yaml"), Settings: settings,
		LookupEnv: func(name string) (string, bool) {
			value, isSet := w.env[name]
			return value, isSet
		},
		OnEvent: func(event project.Event) {
			if warned, ok := event.(project.Warned); ok {
				w.warnings = append(w.warnings, warned.Name+": "+warned.Message)
			}
		},
	}
}

func (w *workspace) open(settings project.Settings) *project.Project {
	w.Helper()
	p, err := project.Open(w.options(settings))
	w.check(err)
	w.Cleanup(func() { w.check(p.Close()) })
	return p
}

func (w *workspace) resolve(settings project.Settings, use project.Use, names ...string) []*project.Export {
	w.Helper()
	exports, err := w.open(settings).Resolve(w.Context(), use, names...)
	w.check(err)
	return exports
}

func (w *workspace) expect(what, got, want string) {
	w.Helper()
	if got != want {
		w.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (w *workspace) expectError(err error, want string) {
	w.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		w.Errorf("got the error %v, want %q", err, want)
	}
}

func (w *workspace) expectWarning(want string) {
	w.Helper()
	if !strings.Contains(strings.Join(w.warnings, "\n"), want) {
		w.Errorf("got the warnings %q, want %q", w.warnings, want)
	}
}

// list joins what is to be said of each item.
func list[T any](items []T, say func(T) string) string {
	said := make([]string, len(items))
	for i, item := range items {
		said[i] = say(item)
	}
	return strings.Join(said, " ")
}

// summary names exports with the codes of their findings, as in "orders users[source]".
func summary(exports []*project.Export) string {
	return list(exports, func(e *project.Export) string {
		text := e.Name
		for _, f := range e.Findings {
			text += "[" + f.Code + "]"
		}
		return text
	})
}
