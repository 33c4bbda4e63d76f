package e2e

import (
	"path/filepath"
	"testing"

	"github.com/typejig/typejig/internal/testenv"
)

// oddProject has every sort of type, and words that are markup somewhere.
func oddProject(t *testing.T) (folder string) {
	folder = t.TempDir()
	duckDB(t, filepath.Join(folder, "s.duckdb"), `CREATE TABLE "a|b" (id UBIGINT PRIMARY KEY, b BOOL, f FLOAT,
		d DECIMAL(9,2), card VARCHAR, x BLOB, day DATE, t TIME, ts TIMESTAMP, tz TIMESTAMPTZ, i INTERVAL,
		j JSON, u UUID, people STRUCT(card VARCHAR, ids INT[])[]);
		COMMENT ON COLUMN "a|b".b IS '<b>*x*</b> | {{ env_var("A") }}
_two_ [lines](u)'`)
	write(t, filepath.Join(folder, "profiles/p.yaml"),
		"rules: [{match: {name: card}, target: {redact: cover, tags: [pii]}}]")
	writeProject(t, folder, "default_profiles: [p, audit-columns]\nexports: [{source: s.duckdb, target_schema: raw}]")
	return folder
}

func TestTheContractFollowsTheStandard(t *testing.T) {
	t.Parallel()
	standard := compileSchema(t, read(t, testenv.Shared(t, "data/odcs/odcs-json-schema-v3.1.0.json")))
	folder := oddProject(t)
	for _, flags := range [][]string{nil, {"--target", "postgres"}} {
		contract := typejig(t, folder, append([]string{"docs", "--format", "odcs"}, flags...)...)
		if err := standard.Validate(yamlAsJSON(t, contract)); err != nil {
			t.Errorf("%v: %v\n%s", flags, err, contract)
		}
		wantIn(t, contract, "physicalName: raw.a|b", "primaryKeyPosition: 1", "tags: [pii]", "timezone: true", "items:")
	}
}

func TestUsersWordsStayTextInADictionary(t *testing.T) {
	t.Parallel()
	folder := oddProject(t)
	wantIn(t, typejig(t, folder, "docs"), `## raw.a\|b`, `| people\[\].card | string | yes |  | pii |`,
		`| &lt;b&gt;\*x\*&lt;/b&gt; \| {{ env_var("A") }}<br>_two\_ \[lines\](u) |`)
	wantIn(t, typejig(t, folder, "docs", "--format", "dbt"), `{{ '{{' }} env_var("A") }}`, "identifier: true")
}
