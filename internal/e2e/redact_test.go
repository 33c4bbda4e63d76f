package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typejig/typejig/internal/testenv"
)

const (
	redactKey = "the-planted-key"
	secret    = "PLANTED"
)

// withKey runs typejig with the key, and returns all that it prints, whether or not it succeeds.
func withKey(folder string, args ...string) string {
	command := exec.Command("typejig", args...)
	command.Dir = folder
	command.Env = append(os.Environ(), "TYPEJIG_REDACT_KEY="+redactKey)
	printed, _ := command.CombinedOutput()
	return string(printed)
}

func hashOf(text string) string {
	mac := hmac.New(sha256.New, []byte(redactKey))
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}

func TestOneValueHasOneHashInEverySource(t *testing.T) {
	t.Parallel()
	const profile = `rules: [{match: {name: email}, target: {trim: true, case: lower, redact: hash}},
  {match: {name: "*"}, target: {redact: hash}}]`
	folder := t.TempDir()
	write(t, filepath.Join(folder, "p.yaml"), profile)
	write(t, filepath.Join(folder, "t.csv"),
		"email;n;price;day;at;gone\nÄDA@x.org ;42;1,50;29.02.2024;2024-02-29 13:05;\n")
	write(t, filepath.Join(folder, "t.json"),
		`{"email": "äda@X.org", "n": 42, "price": "1.50",
		"day": "2024-02-29", "at": "2024-02-29T13:05:00", "gone": null}`)
	sources := []string{"t.csv", "t.json"}
	for server, timestamp := range map[string]string{"postgres": "timestamp", "mysql": "datetime"} {
		db := servers[server](t)
		db.Exec(t, "CREATE TABLE t (email varchar(20), n int, price decimal(9,2), day date, "+
			"at "+timestamp+", gone text);"+
			"INSERT INTO t VALUES (' äda@x.org', 42, 1.5, '2024-02-29', '2024-02-29 13:05:00', NULL)")
		sources = append(sources, db.URL)
	}
	want := ""
	for _, text := range []string{"äda@x.org", "42", "1.50", "2024-02-29", "2024-02-29T13:05:00"} {
		want += hashOf(text) + "|"
	}
	for i, source := range sources {
		out := fmt.Sprint("out", i)
		printed := withKey(folder, "export", "--source", source, "--profile", "p.yaml", "--out", out)
		if got := duckDB(t, "", "FROM '"+filepath.Join(folder, out, "t/data/*.parquet")+"'"); got != want+"NULL" {
			t.Errorf("%s: got %s, want %sNULL\n%s", source, got, want, printed)
		}
	}
}

func TestOtherRowsDoNotChangeARedactedValue(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, filepath.Join(folder, "p.yaml"), hidingProfile)
	write(t, filepath.Join(folder, "t.jsonl"), `{"email": "a@x", "card": 4111, "amount": 42}
{"email": 5, "card": 1.5, "amount": 7.5}`)
	printed := withKey(folder, "export", "--source", "t.jsonl", "--profile", "p.yaml")
	got := duckDB(t, "", "SELECT email, card FROM '"+filepath.Join(folder, "out/t/data/*.parquet")+"' LIMIT 1")
	if want := hashOf("a@x") + "|**11"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	wantIn(t, printed, `column "amount": its type is inferred`)
}

func TestTheLabelsOfARedactedEnumStayOutOfItsExport(t *testing.T) {
	t.Parallel()
	db, folder := testenv.MySQL(t), t.TempDir()
	db.Exec(t, "CREATE TABLE t (email enum('PLANTED')); INSERT INTO t VALUES ('PLANTED')")
	write(t, filepath.Join(folder, "p.yaml"), hidingProfile)
	printed := withKey(folder, "export", "--source", db.URL, "--profile", "p.yaml", "--type-report")
	printed += withKey(folder, "docs", "--source", db.URL, "--profile", "p.yaml")
	printed += testenv.Python(t, "import sys, pyarrow.parquet as pq; print(pq.read_schema(sys.argv[1]))",
		filepath.Join(folder, "out/t/data/part-00000.parquet"))
	if all := printed + read(t, folder, "out/t/type_manifest.json"); strings.Contains(all, secret) {
		t.Error(all)
	}
}

const hidingProfile = `rules:
  - {match: {name: [email, amount]}, target: {redact: hash}}
  - {match: {name: card}, target: {redact: cover, keep_last: 2}}
  - {match: {name: password}, target: {drop: true}}
`

// expectNoSecret runs every command that reads rows, and searches what they print and write.
func expectNoSecret(t *testing.T, folder string, mustShow ...string) {
	t.Helper()
	write(t, filepath.Join(folder, "profiles/pii.yaml"), hidingProfile)
	var printed string
	for _, command := range []string{
		"check --data --target postgres", "check --data --format json", "check --data --format html", "explain t",
		"coverage --format json", "docs", "export --type-report --target duckdb --validate", "export --format json",
		"publish", "diff", "export --resume", "export --file-format csv --out csv",
	} {
		printed += withKey(folder, strings.Fields(command)...)
	}
	wantIn(t, printed, mustShow...)
	found := map[string]string{"the output": printed}
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if isInput := filepath.Base(filepath.Dir(path)) == "in"; err == nil && !entry.IsDir() && !isInput {
			found[path] = read(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for where, content := range found {
		for _, hidden := range []string{secret, base64.RawStdEncoding.EncodeToString([]byte(secret))[:8], redactKey} {
			if at := strings.Index(content, hidden); at >= 0 {
				t.Errorf("%s has %q", where, content[max(at-150, 0):min(at+50, len(content))])
			}
		}
	}
}

func TestAHiddenValueOfAFileAppearsNowhere(t *testing.T) {
	const (
		csv = "id,email,card,password,amount,n\n1,PLANTED@x.org,PLANTED12,PLANTED,1,1\n" +
			"2,PLANTED,PLANTED34,PLANTED,2,x\n" +
			"3,PLANTED,PLANTED56,PLANTED,PLANTED,3\n"
		nested = `{"id": 1, "who": {"email": "PLANTED", "password": "PLANTED", "n": 1}, "cs": [{"card": "PLANTED12"}]}
{"id": 2, "who": {"email": "PLANTED", "password": "PLANTED", "n": "x"}, "cs": []}
`
	)
	for name, c := range map[string]struct{ file, content, entry, shows string }{
		"inference's advice": {"t.csv", csv, "", "3 rows"},
		"a failing misfit":   {"t.csv", csv, "columns: {amount: {type: int32}}", "the hidden value is not"},
		"misfit samples":     {"t.csv", csv, "columns: {amount: {type: int32, on_misfit: set_null}}", "1 misfit"},
		"the quarantine": {
			"t.csv", csv + "4,PLANTED\n", "max_quarantined: 9, read: {on_bad_row: quarantine}, " +
				"columns: {amount: {type: int32, on_misfit: quarantine}, n: {type: int8, on_misfit: quarantine}}",
			"3 rows quarantined",
		},
		"a bad row": {"t.csv", csv + "4,\"PLANTED\"x\n", "", "line 5"},
		"fields": {
			"t.jsonl", nested, `columns: {who.n: {type: int8, on_misfit: quarantine}}`, "1 row quarantined",
		},
		"a key that no field takes": {
			"t.jsonl", nested, `columns: {who: {type: "struct<n: string>", on_misfit: nearest}}`, "rows in 1 part",
		},
		"an object for a list": {
			"t.jsonl", `{"w": ["a"]}` + "\n" + `{"w": {"email": "PLANTED"}}`,
			`columns: {w: {type: "list<string>", on_misfit: quarantine}}`, "1 row quarantined",
		},
		"a dropped field of a declared type": {
			"t.csv", "who\n" + `"{""password"": ""PLANTED"", ""n"": 1}"`,
			`columns: {who: {type: "struct<password: string, n: int8>"}}`, "1 row in 1 part",
		},
		"broken JSON": {
			"t.jsonl", nested + `{"who": {"email": PLANTED}}`, "read: {on_bad_row: quarantine}", "1 row quarantined",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			write(t, filepath.Join(folder, "in", c.file), c.content)
			writeProject(t, folder, fmt.Sprintf(
				"required_profiles: [pii]\nexports: [{source: in/%s, compression: none, %s}]", c.file, c.entry))
			expectNoSecret(t, folder, c.shows)
		})
	}
}

func TestAPublishedStructOfAnotherShapeShowsNoHiddenField(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, filepath.Join(folder, "in/t.jsonl"), `{"w": {"a": 1}}`)
	writeProject(t, folder, "required_profiles: [pii]\nexports: [{source: in/t.jsonl}]")
	expectNoSecret(t, folder, "published to")
	write(t, filepath.Join(folder, "in/t.jsonl"), `{"w": {"a": 1}}`+"\n"+`{"w": [{"email": "PLANTED"}]}`)
	if printed := withKey(folder, "export"); strings.Contains(printed, secret) || !strings.Contains(printed, "line 2") {
		t.Error(printed)
	}
}

func TestAHiddenKeyAppearsNowhere(t *testing.T) {
	for _, key := range []string{"email", "password"} {
		t.Run(key, func(t *testing.T) {
			t.Parallel()
			db, folder := testenv.Postgres(t), t.TempDir()
			db.Exec(t, "CREATE TABLE t ("+key+" text PRIMARY KEY, n int, day date);"+
				"INSERT INTO t SELECT 'PLANTED' || i, i * 100, '2024-01-01' FROM generate_series(1, 6) i;"+
				"UPDATE t SET day = 'infinity' WHERE n = 600")
			writeProject(t, folder, "required_profiles: [pii]\nexports: [{source: '"+db.URL+"', compression: none, "+
				"mode: chunked, chunk_rows: 2, part_size: 1B, columns: {n: {type: int8, on_misfit: set_null}}}]")
			expectNoSecret(t, folder, "a row whose key is hidden")

			// The checkpoint that has been searched is one that a run can go on from.
			db.Exec(t, "UPDATE t SET day = NULL")
			wantIn(t, withKey(folder, "export", "--resume", "--validate"), "6 rows", "resumed after 4 rows")
			expectNoSecret(t, folder, "5 misfits")
		})
	}
}
