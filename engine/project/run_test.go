package project_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/typejig/typejig/engine/project"
)

// export returns the rows of each export, as in "orders:4 users:skipped a:failed".
func (w *workspace) export(settings project.Settings, options project.ExportOptions) string {
	w.Helper()
	outcomes, err := w.open(settings).Export(w.Context(), options)
	w.check(err)
	return list(outcomes, func(o project.Outcome) string {
		switch {
		case o.Err != nil:
			return o.Name + ":failed"
		case o.Skipped:
			return o.Name + ":skipped"
		}
		return fmt.Sprint(o.Name, ":", o.Rows)
	})
}

// load replaces the tables of w.duckdb, and returns the rows of each as export does.
func (w *workspace) load(settings project.Settings, names ...string) string {
	w.Helper()
	settings.IfExists = "replace"
	outcomes, err := w.open(settings).Load(w.Context(), project.LoadOptions{To: w.path("w.duckdb"), Names: names})
	if err != nil {
		return "error"
	}
	return list(outcomes, func(o project.LoadOutcome) string {
		if o.Err != nil {
			return o.Name + ":failed"
		}
		return fmt.Sprint(o.Name, ":", o.Rows)
	})
}

var none project.Settings

func TestOneFailureDoesNotStopTheRest(t *testing.T) {
	w := newWorkspace(t, `
parallel: 2
targets: {duckdb: {}}
exports:
  - {source: shop.sqlite, mode: chunked, tables: {users: {min_rows: 2}}}
  - {source: missing.csv}
  - {source: data/a.csv, file_format: csv}`)
	options := project.ExportOptions{Validate: true, To: w.path("w.duckdb")}
	w.expect("the run", w.export(none, options), "orders:4 users:failed missing:failed a:2")
	w.sql("INSERT INTO users VALUES (2, NULL)")
	options.Resume = true
	w.expect("its retry", w.export(none, options), "orders:skipped users:2 missing:failed a:skipped")
}

func TestARetryAfterAnEarlyFailureReadsAgain(t *testing.T) {
	w := newWorkspace(t, `exports: [{source: "${DB}", table: "u*"}]`)
	w.env["DB"] = "shop.sqlite"
	w.export(none, project.ExportOptions{})
	w.env["DB"] = "unreachable.sqlite"
	w.expect("the failure", w.export(none, project.ExportOptions{}), "u*:failed")
	w.env["DB"] = "shop.sqlite"
	w.expect("a load meanwhile", w.load(none), "users:1")
	w.expectWarning("users: the latest export has not finished")
	w.expect("the retry", w.export(none, project.ExportOptions{Resume: true}), "users:1")
}

func TestAConsistentRetryReadsAllOrNone(t *testing.T) {
	w := newWorkspace(t, shopAndFile)
	options := project.ExportOptions{Consistent: true, Resume: true, To: w.path("w.duckdb")}
	w.expect("too few users", w.export(project.Settings{MinRows: 2}, options), "orders:failed users:failed a:2")
	w.expect("the retry", w.export(none, options), "orders:4 users:1 a:skipped")
	w.expect("another", w.export(none, options), "orders:skipped users:skipped a:skipped")
}

func TestWhatALoadSelects(t *testing.T) {
	const all = "a:2 b:1 orders:4 users:1"
	w := newWorkspace(t, `exports: [{source: shop.sqlite}, {source: "data/*.csv"}]`)
	w.export(none, project.ExportOptions{})
	for name, c := range map[string]struct {
		entries  string
		settings project.Settings
		want     string
	}{
		"the project's":         {entries: `{source: shop.sqlite}, {source: "data/*.csv"}`, want: all},
		"no entry, so all":      {want: all},
		"an excluded table":     {entries: `{source: shop.sqlite, exclude: main.users}`, want: "orders:4"},
		"a narrower glob":       {entries: `{source: "data/a*.csv"}`, want: "a:2"},
		"a named table":         {entries: `{source: "${UNSET}", table: users, where: "${UNSET}"}`, want: "users:1"},
		"a name with no export": {entries: `{source: data/a.csv}, {source: c.csv}`, want: "a:2 c:failed"},
		"another database":      {entries: `{source: other.sqlite}`, want: "error"},
		"a source":              {settings: project.Settings{Source: w.path("shop.sqlite")}, want: "orders:4 users:1"},
		"a table":               {settings: project.Settings{Tables: []string{"o*"}}, want: "orders:4"},
		"a table with none":     {settings: project.Settings{Tables: []string{"staff"}}, want: "error"},
		"an exclusion":          {settings: project.Settings{Exclude: []string{"?"}}, want: "orders:4 users:1"},
		"its own folder, given": {
			entries: `{source: other.sqlite}`, settings: project.Settings{Out: w.path("out")}, want: "error",
		},
	} {
		w.write("typejig.yaml", "exports: ["+c.entries+"]")
		w.expect(name, w.load(c.settings), c.want)
	}
}

func TestWhatHasLeftTheSourceIsNotLoaded(t *testing.T) {
	w := newWorkspace(t, `exports: [{source: shop.sqlite}, {source: "data/*.csv"}]`)
	w.export(none, project.ExportOptions{})
	w.sql("DROP TABLE users")
	w.check(os.Remove(w.path("data/b.csv")))
	w.export(none, project.ExportOptions{})
	w.expect("the project's", w.load(none), "a:2 orders:4")
	w.expectWarning("users: it is left out")
	w.expect("by name", w.load(none, "users"), "users:1")
}

func TestNewNamesRetireTheOldOnes(t *testing.T) {
	w := newWorkspace(t, `exports: [{source: shop.sqlite, table: "u*", omit_schema: []}]`)
	w.export(none, project.ExportOptions{})
	w.write("typejig.yaml", `exports: [{source: shop.sqlite, table: "u*"}]`)
	w.expect("a name that flips", w.export(none, project.ExportOptions{}), "users:failed")
	w.write("typejig.yaml", `exports: [{source: shop.sqlite, table: "u*", omit_schema: [main]}]`)
	w.expect("a name that is chosen", w.export(none, project.ExportOptions{}), "users:1")
	w.expectWarning("main.users: it is now exported as users")
	w.expect("the load", w.load(none), "users:1")
}

func TestTheNearestLimitOnShrinkingHolds(t *testing.T) {
	w := newWorkspace(t, `{max_shrink: 90%, exports: [{source: shop.sqlite, tables: {orders: {max_shrink: 25%}}}]}`)
	w.export(none, project.ExportOptions{To: w.path("w.duckdb")})
	w.sql("DELETE FROM orders WHERE id > 2")
	w.export(none, project.ExportOptions{})
	w.expect("the table's", w.load(none, "orders"), "orders:failed")
	w.expect("with another entry", w.load(project.Settings{Source: w.path("shop.sqlite")}), "orders:failed users:1")
	w.expect("the settings'", w.load(project.Settings{MaxShrink: "50%"}, "orders"), "orders:2")
}

func TestAFileIsNotLoadedWhileItIsRead(t *testing.T) {
	w := newWorkspace(t, `exports: [{source: data/a.csv}]`)
	w.export(none, project.ExportOptions{To: w.path("w.duckdb")})
	fromWarehouse := project.Settings{Source: w.path("w.duckdb"), Schema: "copy"}
	w.expect("into itself", w.export(fromWarehouse, project.ExportOptions{To: w.path("w.duckdb")}), "a:failed")
	w.expect("into another", w.export(fromWarehouse, project.ExportOptions{To: w.path("other.duckdb")}), "a:2")
}

func TestARetryTellsTwoFilesOfOneNameApart(t *testing.T) {
	first, second := newWorkspace(t, ""), newWorkspace(t, "")
	settings := project.Settings{Source: "shop.sqlite", Tables: []string{"users"}, Out: t.TempDir()}
	for _, w := range []*workspace{first, second} {
		t.Chdir(w.folder)
		w.expect("the export", w.export(settings, project.ExportOptions{Resume: true}), "users:1")
	}
}

func TestABrokenViewFailsAlone(t *testing.T) {
	w := newWorkspace(t, `exports: [{source: shop.sqlite, views: true}]`)
	w.sql("DROP TABLE orders")
	w.expect("the run", w.export(none, project.ExportOptions{}), "big:failed users:1")
}
