package project_test

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/typejig/typejig/engine/project"
)

func (w *workspace) preview(projectFile string) []*project.Export {
	w.Helper()
	described, err := w.open(project.Settings{}).Describe(w.Context())
	w.check(err)
	exports, err := described.Preview(map[string][]byte{w.path("typejig.yaml"): []byte(projectFile)})
	w.check(err)
	return exports
}

func TestWhereAnExportsSettingsStand(t *testing.T) {
	for name, c := range map[string]struct{ entries, want string }{
		"a file":           {entries: `{source: data/a.csv}, {source: data/b.csv}`, want: "{0 []} {1 []}"},
		"one table":        {entries: `{source: shop.sqlite, table: users}`, want: "{0 []}"},
		"a pattern of one": {entries: `{source: shop.sqlite, table: "u*"}`, want: "{0 [users]}"},
		"a file each":      {entries: `{source: "data/*.csv"}`, want: "{0 [a]} {0 [b]}"},
		"a key that exists": {
			entries: `{source: shop.sqlite, tables: {main.users: {}}}`, want: "{0 [orders]} {0 [main.users]}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := "exports: [" + c.entries + "]"
			w := newWorkspace(t, file)
			place := func(e *project.Export) string { return fmt.Sprint(e.Place()) }
			w.expect("places", list(w.preview(file), place), c.want)
		})
	}
}

func TestAPreviewSeesAStrayTableGo(t *testing.T) {
	const stray = `exports: [{source: shop.sqlite, tables: {gone: {}}}]`
	w := newWorkspace(t, stray)
	w.expect("as saved", summary(w.preview(stray)), "orders[unknown_table] users")
	w.expect("as edited", summary(w.preview(`exports: [{source: shop.sqlite}]`)), "orders users")
}

func TestPublishingWhatWasReviewed(t *testing.T) {
	for name, c := range map[string]struct {
		sql  string
		want error
	}{
		"new rows":     {sql: "INSERT INTO users VALUES (2, 'b')"},
		"a new column": {sql: "ALTER TABLE users ADD age INTEGER", want: project.ErrNotAsReviewed},
		"a new table":  {sql: "CREATE TABLE more (id INTEGER)", want: project.ErrNotAsReviewed},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, shopAndFile)
			reviewed := project.Fingerprint(w.preview(shopAndFile))
			w.sql(c.sql)
			_, err := w.open(project.Settings{}).Publish(w.Context(), project.PublishOptions{Reviewed: reviewed})
			written, _ := os.ReadDir(w.path("catalog"))
			if !errors.Is(err, c.want) || (len(written) == 0) != (c.want != nil) {
				t.Errorf("got the error %v and %d files, want %v", err, len(written), c.want)
			}
		})
	}
}
