package project_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

func TestWhatEntriesGive(t *testing.T) {
	for name, c := range map[string]struct{ entries, want string }{
		"every table":         {entries: `{source: shop.sqlite}`, want: "orders users"},
		"a scheme":            {entries: `{source: "sqlite:shop.sqlite", table: USERS}`, want: "users"},
		"a variable":          {entries: `{source: "${DB}", table: "main.o*"}`, want: "orders"},
		"views and exclude":   {entries: `{source: shop, views: true, exclude: orders}`, want: "big users"},
		"names with a schema": {entries: `{source: shop, omit_schema: []}`, want: "main.orders main.users"},
		"a query":             {entries: `{source: shop, name: q, query: SELECT id FROM users}`, want: "q"},
		"a file each":         {entries: `{source: "data/*.csv"}`, want: "a b"},
		"a file left out":     {entries: `{source: "data/*.csv", exclude: b}`, want: "a"},

		"no such table":      {entries: `{source: shop, table: user}`, want: "user[source]"},
		"no such file":       {entries: `{source: c.csv}`, want: "c[source]"},
		"a folder":           {entries: `{source: data, name: d}`, want: "d[source]"},
		"no such driver":     {entries: `{source: "oracle://db/x", name: o}`, want: "o[source]"},
		"an unset variable":  {entries: `{source: "${NONE}", name: n}`, want: "n[source]"},
		"one name for two":   {entries: `{source: shop, name: all}`, want: "all[source]"},
		"a table in a file":  {entries: `{source: data/a.csv, table: t}`, want: "t[source]"},
		"a stray tables key": {entries: `{source: shop, table: big, tables: {x: {}}}`, want: "big[unknown_table]"},
		"a missing profile":  {entries: `{source: data/a.csv, profiles: [none]}`, want: "a[missing_profile]"},
		"an unpublished feed": {
			entries: `{source: shop, name: q, feed: f, query: SELECT id FROM users}`, want: "q[missing_feed]",
		},
		"one name twice": {
			entries: `{source: data/a.csv}, {source: data/b.csv, name: A}`,
			want:    "a[duplicate_export] A[duplicate_export]",
		},
		"one target table twice": {
			entries: `{source: shop, target_table: t}`, want: "orders[duplicate_export] users[duplicate_export]",
		},
		"an override of one table": {entries: `{source: shop, columns: {email: {drop: true}}}`, want: "orders users"},
		"an override of none": {
			entries: `{source: shop, columns: {mail: {drop: true}}}`, want: "orders[unknown_column] users",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, "sources: {shop: {url: shop.sqlite}}\nexports: ["+c.entries+"]")
			w.env["DB"] = "shop.sqlite"
			w.expect("exports", summary(w.resolve(project.Settings{}, project.Published)), c.want)
		})
	}
}

func TestSettingsOfAnEntry(t *testing.T) {
	for setting, want := range map[string]string{
		"table: orders, mode: chunked, parallel: 2, part_size: 1MB": "",
		"table: orders, file_format: CSV, spreadsheet_safe: true":   "",
		"table: big, mode: chunked":                                 "no_chunk_key",
		"table: orders, mode: chunked, chunk_by_key: note":          "no_chunk_key",
		"table: orders, mode: fast":                                 "bad_setting",
		"table: orders, chunk_rows: 5":                              "bad_setting",
		"table: orders, parallel: 999":                              "bad_setting",
		"table: orders, part_size: 5GB":                             "bad_setting",
		"table: orders, min_rows: -1":                               "bad_setting",
		"table: orders, file_format: orc":                           "bad_setting",
		"table: orders, file_format: csv, compression: snappy":      "bad_setting",
		"table: orders, spreadsheet_safe: true":                     "bad_setting",
		"table: orders, table_options: {duckdb: {engine: x}}":       "bad_setting",
		"table: orders, columns: {id: {sql_type: {oracle: x}}}":     "bad_setting",
		"table: orders, where: no_such_column = 1":                  "bad_setting",
	} {
		t.Run(setting, func(t *testing.T) {
			w := newWorkspace(t, "exports: [{source: shop.sqlite, "+setting+"}]")
			e := w.resolve(project.Settings{}, project.Published)[0]
			e.CheckFilter(t.Context())
			w.expect("findings", list(e.Findings, func(f schema.Finding) string { return f.Code }), want)
		})
	}
}

func TestMistakesInSettingsAreUsageErrors(t *testing.T) {
	for name, c := range map[string]struct {
		settings project.Settings
		names    []string
	}{
		"a table without a source": {settings: project.Settings{Tables: []string{"t"}}},
		"a table and a query":      {settings: project.Settings{Source: "x", Tables: []string{"t"}, Query: "q"}},
		"a URL as a name":          {settings: project.Settings{Source: "x", Name: "postgres://db"}},
		"a column without a type":  {settings: project.Settings{Columns: []string{"id"}}},
		"an unknown target":        {settings: project.Settings{Targets: []string{"oracle"}}},
		"a shard past the last":    {settings: project.Settings{Shard: "4/3"}},
		"a fraction to shrink by":  {settings: project.Settings{MaxShrink: "0.5"}},
		"a time without a unit":    {settings: project.Settings{StallTimeout: "10"}},
		"a connection as out":      {settings: project.Settings{Out: "host=db password=x"}},
		"an unknown export":        {names: []string{"c"}},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := project.Open(newWorkspace(t, "exports: [{source: data/a.csv}]").options(c.settings))
			if err == nil {
				_, err = p.Resolve(t.Context(), project.Published, c.names...)
				err = errors.Join(err, p.Close())
			}
			if _, ok := errors.AsType[project.UsageError](err); !ok {
				t.Errorf("got %v, want a UsageError", err)
			}
		})
	}
}

func TestFaultsOfTheProjectFile(t *testing.T) {
	for file, want := range map[string]string{
		"version: 2":  "version 2 is not one that this typejig reads",
		"exports: []": "lists no exports",
		"exports: [{source: shop.sqlite, query: q}]":     "an export of a query needs a name",
		"exports: [{table: t}]":                          "an export needs a source",
		"exports: [{source: a.csv, where: '${UNSET}'}]":  "UNSET is not set",
		"exports: [{source: a.csv, max_shrink: half}]":   "typejig.yaml:1: max_shrink takes a percentage",
		"{policy: {lossy: ignore}, exports: [{}]}":       "a policy is warn or fail",
		"{targets: {duckdb: {if_exists: upsert}}}":       "if_exists must be",
		"{profile_paths: [x], exports: [{source: a.b}]}": "does not exist",
	} {
		t.Run(file, func(t *testing.T) {
			w := newWorkspace(t, file)
			p, err := project.Open(w.options(project.Settings{}))
			if err == nil {
				_, err = p.Resolve(t.Context(), project.Published)
			}
			w.expectError(err, want)
		})
	}
}

func TestSettingsOutrankTheFile(t *testing.T) {
	w := newWorkspace(t, `{targets: {duckdb: {}}, exports: [{source: data/a.csv, columns: {id: {type: int32}}}]}`)
	settings := project.Settings{Source: w.path("data/b.csv"), Columns: []string{"id=int16"}, Targets: []string{"pg"}}
	e := w.resolve(settings, project.Published, "a")[0]
	w.expect("the swapped input's columns", fmt.Sprint(len(e.Layout.Columns), e.Layout.Columns[0].Type), "1 int16")
	w.expect("the target", e.Plans[0].Dialect.Name, "postgres")
}

func TestShardsCoverEachExportOnce(t *testing.T) {
	w := newWorkspace(t, `exports: [{source: shop.sqlite, views: true}, {source: "data/*.csv"}]`)
	seen := map[string]int{}
	for _, shard := range []string{"1/3", "2/3", "3/3"} {
		for _, e := range w.resolve(project.Settings{Shard: shard}, project.Published) {
			seen[e.Name]++
		}
	}
	w.expect("exports", fmt.Sprint(seen), "map[a:1 b:1 big:1 orders:1 users:1]")
}

func TestAScopeKnowsEachDriversKind(t *testing.T) {
	w := newWorkspace(t, `
default_profiles: [p]
exports: [{source: shop.sqlite, table: users}, {source: data/b.csv}]`)
	for _, kind := range []string{"sqlite", "database"} {
		w.write("profiles/p.yaml", "{scope: {kinds: ["+kind+"]}, rules: [{match: {name: id}, target: {rename: key}}]}")
		firstColumn := func(e *project.Export) string { return e.Layout.Columns[0].Name }
		w.expect(kind, list(w.resolve(project.Settings{}, project.Published), firstColumn), "key id")
	}
}

func TestInspectFindsWhatDoesNotFit(t *testing.T) {
	w := newWorkspace(t, `exports: [{source: shop.sqlite, table: orders}]`)
	w.sql("UPDATE orders SET total = 'n/a' WHERE id = 3")
	e := w.resolve(project.Settings{}, project.Published)[0]
	e.Inspect(t.Context(), 0)
	w.expect("findings", summary([]*project.Export{e}), "orders[misfit]")
	w.expect("the misfit's row", e.Survey.Columns[1].Misfits.Samples[0].Row, "row id=3")
}

func TestInferIgnoresTheProjectsProfiles(t *testing.T) {
	w := newWorkspace(t, `required_profiles: [none]`)
	e, err := w.open(project.Settings{}).Infer(t.Context(), []string{w.path("data/a.csv")})
	w.check(err)
	w.expect("findings", summary([]*project.Export{e}), "inferred")
	w.expect("types", list(e.Layout.Columns, func(m schema.Mapping) string { return m.Type.String() }), "int64 date")
}

func TestAPreviewTouchesNoFileAndNoSource(t *testing.T) {
	w := newWorkspace(t, `exports: [{source: data/b.csv}, {source: shop.sqlite}]`)
	p := w.open(project.Settings{})
	description, err := p.Describe(t.Context())
	w.check(err)
	w.sql("DROP TABLE users")
	exports, err := description.Preview(map[string][]byte{
		p.Path():                      []byte(`exports: [{source: data/b.csv}, {source: shop.sqlite, profiles: [p]}]`),
		p.ProfileFolder() + "/p.yaml": []byte(`rules: [{match: {name: id}, target: {rename: key}}]`),
	})
	w.check(err)
	w.expect("previewed", list(exports, func(e *project.Export) string {
		return fmt.Sprint(e.Place(), e.Layout.Columns[0].Name)
	}), "{0 []}id {1 [orders]}key {1 [users]}key")
	w.expect("omit_schema", fmt.Sprint(project.OmitSchema(exports)), "[main]")
}
