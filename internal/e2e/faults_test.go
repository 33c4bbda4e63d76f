package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/typejig/typejig/internal/testenv"
)

// newCrashTable makes 30,000 rows, of which every seventh has a misfit under crashArgs.
func newCrashTable(t *testing.T, server string) *testenv.Database {
	db := servers[server](t)
	db.Exec(t, "CREATE TABLE digit (d int); INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);"+
		"CREATE TABLE t (id int PRIMARY KEY, code varchar(9) NOT NULL UNIQUE, note varchar(99), odd varchar(9));"+
		"INSERT INTO t SELECT n, CONCAT('k', n), REPEAT(CONCAT(n), 19), CASE WHEN n % 7 = 0 THEN 'x' ELSE '1' END FROM "+
		"(SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d AS n FROM digit a, digit b, digit c, digit e, digit f WHERE f.d < 3) AS q; DROP TABLE digit")
	return db
}

func crashArgs(t *testing.T, db *testenv.Database, folder string, more ...string) []string {
	write(t, filepath.Join(folder, "odd.yaml"), "rules: [{match: {name: odd}, target: {type: int8, locale: en, on_misfit: set_null, accept: [lossy]}}]")
	return append([]string{"export", "--source", db.URL, "--profile", "odd.yaml", "--mode", "chunked", "--chunk-rows", "500", "--part-size", "40kB", "--parallel", "2"}, more...)
}

func compareCrashTable(t *testing.T, db *testenv.Database, folder string) {
	t.Helper()
	const query = "SELECT count(*), count(DISTINCT id), sum(id), sum(length(note)) FROM "
	if got, want := testenv.DuckDB(t, "", query+"'"+folder+"/out/t/data/*.parquet'"), db.Text(t, query+"t"); got != want {
		t.Fatalf("the files have %s, and the source %s", got, want)
	}
}

type process struct {
	*exec.Cmd
	output strings.Builder
}

func start(t *testing.T, folder string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(t.Context(), "typejig", args...)}
	p.Dir, p.Stdout, p.Stderr = folder, &p.output, &p.output
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

func await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for " + what)
		}
	}
}

func present(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func TestKilledExportsResume(t *testing.T) {
	for server := range servers {
		t.Run(server, func(t *testing.T) {
			db, folder, random := newCrashTable(t, server), t.TempDir(), rand.New(rand.NewPCG(1, 2))
			started := time.Now()
			typejig(t, folder, crashArgs(t, db, folder)...)
			whole, resumed := time.Since(started), 0
			for kills, round := 0, 0; kills < 50; round++ {
				args := crashArgs(t, db, folder, "--chunk-by-key", []string{"code", "id"}[round%2])
				for attempt := 0; ; attempt++ {
					p := start(t, folder, append(args, fmt.Sprint("--resume=", attempt > 0))...)
					timer := time.AfterFunc(time.Duration(random.Int64N(int64(whole))+int64(attempt)*int64(whole)/10), func() { _ = p.Process.Kill() })
					err := p.Wait()
					timer.Stop()
					if err == nil {
						resumed += strings.Count(p.output.String(), "resumed after")
						break
					}
					kills++
					if p.ProcessState.Exited() {
						t.Fatal(p.output.String())
					}
					if present(folder, "out/t/manifest.json") {
						compareCrashTable(t, db, folder)
					}
				}
				compareCrashTable(t, db, folder)
				if manifest := read(t, folder, "out/t/manifest.json"); !strings.Contains(manifest, `"count": 4286`) || !strings.Contains(manifest, `"snapshot": false`) {
					t.Fatal(manifest)
				}
			}
			if resumed == 0 {
				t.Error("no run went on from a checkpoint")
			}
		})
	}
}

// sleepers has, for each server, a condition that holds the read up at one row, and a query for the sessions that sleep there.
var sleepers = map[string]struct{ where, sessions, kill string }{
	"postgres": {"CASE WHEN id = 20000 THEN pg_sleep((SELECT seconds FROM pause))::text = '' ELSE true END",
		"SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'", "SELECT pg_terminate_backend(%s)"},
	"mysql": {"IF(id = 20000, SLEEP((SELECT seconds FROM pause)) = 0, true)",
		"SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep'", "KILL %s"},
}

func TestFaultsDuringARun(t *testing.T) {
	for server, sleeper := range sleepers {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			db, folder := newCrashTable(t, server), t.TempDir()
			db.Exec(t, "CREATE TABLE pause (seconds int); INSERT INTO pause VALUES (600)")
			args := crashArgs(t, db, folder, "--table", "t", "--where", sleeper.where)
			asleep := func() bool { return db.Text(t, sleeper.sessions) != "" }
			refused := func(want string, more ...string) {
				t.Helper()
				if p := start(t, folder, append(args, more...)...); p.Wait() == nil || !strings.Contains(p.output.String(), want) {
					t.Errorf("want %q in: %s", want, &p.output)
				}
			}

			p := start(t, folder, args...)
			await(t, "the sleep", asleep)
			refused("another typejig is using")
			if err := p.Process.Signal(os.Interrupt); err != nil || p.Wait() == nil {
				t.Fatal(err, p.output.String())
			}
			await(t, "the server to end the query", func() bool { return !asleep() })
			refused("have changed since the checkpoint", "--resume", "--column", "note=string(70)")

			p = start(t, folder, append(args, "--resume")...)
			await(t, "the sleep", asleep)
			db.Exec(t, "UPDATE pause SET seconds = 0; "+fmt.Sprintf(sleeper.kill, db.Text(t, sleeper.sessions)))
			if err := p.Wait(); err != nil || !strings.Contains(p.output.String(), "trying again") || !strings.Contains(p.output.String(), "resumed after") {
				t.Fatal(err, p.output.String())
			}
			compareCrashTable(t, db, folder)
		})
	}
}

func TestAFailedWriteCanBeResumed(t *testing.T) {
	t.Parallel()
	db, folder := newCrashTable(t, "postgres"), t.TempDir()
	db.Exec(t, "ALTER TABLE t ALTER note TYPE text; UPDATE t SET note = (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 99999) g) WHERE id = 25000")
	args := crashArgs(t, db, folder)
	limited := exec.Command("sh", append([]string{"-c", `ulimit -f 1000; exec typejig "$@"`, "-"}, args...)...)
	limited.Dir = folder
	if out, err := limited.CombinedOutput(); err == nil || !strings.Contains(string(out), "file too large") || present(folder, "out/t/manifest.json") {
		t.Fatal(err, string(out))
	}
	if out := typejig(t, folder, append(args, "--resume")...); !strings.Contains(out, "resumed after") {
		t.Error(out)
	}
	compareCrashTable(t, db, folder)
}

func TestParallelWorkersShareOneSnapshot(t *testing.T) {
	t.Parallel()
	db, folder := newCrashTable(t, "postgres"), t.TempDir()
	p := start(t, folder, "export", "--source", db.URL, "--parallel", "3", "--validate")
	finished := make(chan error)
	go func() { finished <- p.Wait() }()
	for id := 0; ; id++ { // rows move to the table's end, under new keys, all the while
		select {
		case err := <-finished:
			got := testenv.DuckDB(t, "", "SELECT count(*), count(DISTINCT code), count(DISTINCT filename) FROM '"+folder+"/out/t/data/*.parquet'")
			if err != nil || got != "30000|30000|3" {
				t.Fatal(err, got, p.output.String())
			}
			return
		default:
			db.Exec(t, fmt.Sprintf("UPDATE t SET id = id + 100000 WHERE id = %d", id))
		}
	}
}

func TestShardsCoverEachExportOnceInABucket(t *testing.T) {
	db, folder := testenv.Postgres(t), t.TempDir()
	bucket := useBucket(t)
	for i := range 12 {
		db.Exec(t, fmt.Sprintf("CREATE TABLE t%d AS SELECT generate_series(1, %[1]d) AS n", i))
	}
	args := []string{"export", "--source", db.URL, "--out", bucket, "--target", "duckdb", "--validate", "--parallel", "2"}
	shards := []*process{start(t, folder, append(args, "--shard=1/3")...), start(t, folder, append(args, "--shard=2/3")...), start(t, folder, append(args, "--shard=3/3")...)}
	output := ""
	for _, p := range shards {
		if err := p.Wait(); err != nil || p.output.Len() == 0 {
			t.Fatal(err, p.output.String())
		}
		output += p.output.String()
	}
	typejig(t, folder, "load", "--out", bucket, "--to", "w.duckdb")
	if got := testenv.DuckDB(t, filepath.Join(folder, "w.duckdb"), "SELECT count(*), sum(estimated_size) FROM duckdb_tables() WHERE schema_name = 'main'"); got != "12|66" || strings.Count(output, "\n") != 12 {
		t.Fatal(got, output)
	}
	if sql := typejig(t, folder, "plan-load", "t1", "--source", db.URL, "--out", bucket, "--target", "duckdb"); !strings.Contains(sql, strings.Split(bucket, "?")[0]+"/t1/data/*.parquet'") {
		t.Error(sql)
	}

	// A killed run leaves its lock, and the previous export whole.
	slow := []string{"export", "--source", db.URL, "--out", bucket, "--table", "t1"}
	p := start(t, folder, append(slow, "--where", "pg_sleep(600) IS NULL")...)
	await(t, "the sleep", func() bool { return db.Text(t, sleepers["postgres"].sessions) != "" })
	if err := errors.Join(p.Process.Kill(), p.Wait()); err == nil {
		t.Fatal("the run was not killed")
	}
	p = start(t, folder, slow...)
	if p.Wait() == nil || !strings.Contains(p.output.String(), "--force-unlock") {
		t.Fatal(p.output.String())
	}
	typejig(t, folder, "load", "t1", "--out", bucket, "--to", "again.duckdb")
	if out := typejig(t, folder, append(slow, "--force-unlock", "--resume")...); strings.Contains(out, "skipped") {
		t.Error(out)
	}
}
