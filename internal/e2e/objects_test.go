package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestObjectsAreSources(t *testing.T) {
	bucket, folder := useBucket(t), t.TempDir()
	prefix, parameters, _ := strings.Cut(bucket, "?")
	object := func(key string) string { return prefix + "/" + key + "?" + parameters }
	write(t, filepath.Join(folder, "day1.csv"), "id,n\n1,1.50\n")
	write(t, filepath.Join(folder, "day2.csv"), "id,n\n2,2.25\n")
	typejig(t, folder, "export", "--source", "day?.csv", "--out", bucket,
		"--file-format", "csv", "--compression", "gzip")
	typejig(t, folder, "export", "--source", "day1.csv", "--out", bucket, "--name", "typed")

	glob := object("day?/data/*.csv.gz")
	typejig(t, folder, "init", "--source", glob, "--name", "days")
	typejig(t, folder, "publish")
	typejig(t, folder, "export", "--strict", "--validate", "--to", "w.duckdb")
	if got := duckDB(t, filepath.Join(folder, "w.duckdb"), "FROM days"); got != "1|1.50\n2|2.25" {
		t.Errorf("the table has %q", got)
	}
	for _, stored := range []string{"out/days/manifest.json", "catalog/days.json"} {
		text := read(t, folder, stored)
		if wantIn(t, text, "/day?/data/*.csv.gz\""); strings.Contains(text, "endpoint") {
			t.Errorf("%s has the URL's parameters", stored)
		}
	}

	// Without a name, each object is an export, which a load finds again by the glob.
	each := object("typed/data/*.parquet")
	wantIn(t, typejig(t, folder, "export", "--source", each), "part-00000: 1 row")
	wantIn(t, typejig(t, folder, "load", "--source", each, "--to", "each.duckdb"), "loaded 1 row")

	wantIn(t, failing(t, folder, "infer", object("*.json")), "*.json: no object matches")
	wantIn(t, failing(t, folder, "infer", object("absent.csv")), "absent.csv")
	out := failing(t, folder, "export", "--source", "s3://key:hunter2@lake/a.csv")
	if strings.Contains(out, "hunter2") {
		t.Errorf("the message has the secret: %s", out)
	}
}
