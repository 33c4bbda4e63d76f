package project_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/project"
)

func (w *workspace) publish() string {
	w.Helper()
	done, err := w.open(project.Settings{}).Publish(w.Context(), project.PublishOptions{})
	w.check(err)
	return list(done, func(p project.Publication) string {
		return fmt.Sprintf("%s:%t:%t", p.Name, p.Changed, p.Removed)
	})
}

func (w *workspace) diff(settings project.Settings, options project.DiffOptions) []project.Difference {
	w.Helper()
	differences, err := w.open(settings).Diff(w.Context(), options)
	w.check(err)
	return differences
}

func changesOf(differences []project.Difference) string {
	return list(differences, func(d project.Difference) string {
		return d.Name + ":" + list(d.Changes, func(c catalog.Change) string { return c.Kind })
	})
}

const shopAndFile = `exports: [{source: shop.sqlite}, {source: data/a.csv}]`

func TestTheCatalogRules(t *testing.T) {
	for name, c := range map[string]struct{ sql, file, findings, changes string }{
		"nothing changes": {findings: "orders users a"},
		"a new column": {
			sql: "ALTER TABLE users ADD age INT", findings: "orders users[new_column] a", changes: "users:added",
		},
		"a new table": {
			sql: "CREATE TABLE visits (id INT)", findings: "orders users visits[new_table] a", changes: "visits:added",
		},
		"a table that has gone": {
			sql: "DROP TABLE users", findings: "orders users[source_changed] a", changes: "users:dropped",
		},
		"another rule": {
			file:     `exports: [{source: shop.sqlite, columns: {note: {rename: remark}}}, {source: data/a.csv}]`,
			findings: "orders[stale_catalog] users a", changes: "orders:renamed",
		},
		"a new drop": {
			file:     `exports: [{source: shop.sqlite, columns: {email: {drop: true}}}, {source: data/a.csv}]`,
			findings: "orders users[stale_catalog][would_drop] a", changes: "users:dropped",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, shopAndFile)
			w.expect("published", w.publish(), "orders:true:false users:true:false a:true:false")
			w.sql(c.sql)
			if c.file != "" {
				w.write("typejig.yaml", c.file)
			}
			w.expect("findings", summary(w.resolve(project.Settings{}, project.Published)), c.findings)
			w.expect("changes", changesOf(w.diff(project.Settings{}, project.DiffOptions{})), c.changes)
			w.publish()
			w.expect("changes after publishing", changesOf(w.diff(project.Settings{}, project.DiffOptions{})), "")
		})
	}
}

func TestAPublishedProjectNeedsNoSourceForItsSQL(t *testing.T) {
	w := newWorkspace(t, shopAndFile)
	w.publish()
	w.check(os.Remove(w.path("shop.sqlite")))
	exports := w.resolve(project.Settings{Targets: []string{"duckdb"}}, project.Offline)
	w.expect("exports", summary(exports), "orders users a")
	plan, err := exports[0].PlanFor(exports[0].Plans[0].Dialect)
	w.check(err)
	w.expect("a column", plan.Columns[1].TargetType, "DECIMAL(9,2)")
	w.expect("names", fmt.Sprint(w.open(project.Settings{}).KnownNames()), "[a orders users]")
}

func TestAQueryTakesTheMappingsOfItsFeed(t *testing.T) {
	const feed = `{source: shop.sqlite, table: users, columns: {email: {rename: mail}}}`
	w := newWorkspace(t, "exports: ["+feed+"]")
	w.publish()
	w.write("typejig.yaml", "exports: ["+feed+", {name: q, feed: users, query: SELECT email FROM users}]")
	w.expect("the column", w.resolve(project.Settings{}, project.Published, "q")[0].Layout.Columns[0].Name, "mail")
}

func TestPublishWritesAllOrNothing(t *testing.T) {
	w := newWorkspace(t, `exports: [{source: data/a.csv}, {source: missing.csv}]`)
	_, err := w.open(project.Settings{}).Publish(t.Context(), project.PublishOptions{})
	if !errors.Is(err, project.ErrFindings) {
		t.Errorf("got %v, want ErrFindings", err)
	}
	w.write("typejig.yaml", shopAndFile)
	_, err = w.open(project.Settings{}).Publish(t.Context(), project.PublishOptions{MayWrite: func(path string) error {
		if strings.HasSuffix(path, "a.json") {
			return errors.New("not that one")
		}
		return nil
	}})
	w.expectError(err, "not that one")
	if _, err := os.Stat(w.path("catalog")); err == nil {
		t.Error("something was published")
	}
}

func TestDiffGivesMigrationsAndComparesLiveTables(t *testing.T) {
	w := newWorkspace(t, `exports: [{source: shop.sqlite}]`)
	w.publish()
	w.export(project.Settings{}, project.ExportOptions{Names: []string{"users"}, To: w.path("w.duckdb")})
	w.sql("ALTER TABLE users ADD age INT")
	steps := w.diff(project.Settings{Targets: []string{"duckdb"}}, project.DiffOptions{})[0].Migrations["duckdb"]
	w.expect("the migration", steps[0].SQL, `ALTER TABLE "users" ADD COLUMN "age" BIGINT;`)
	live := w.diff(project.Settings{}, project.DiffOptions{To: w.path("w.duckdb")})
	w.expect("against the database", changesOf(live), "orders:added users:missing")
}
