package e2e

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
)

// successes has, for each command, something that it prints when it has done its work.
var successes = map[string]*regexp.Regexp{
	"check":     regexp.MustCompile(`(?m)^[1-9]\d* exports? checked: 0 errors`),
	"ddl":       regexp.MustCompile(`(?m)^CREATE .*TABLE .*\(\n +\S|^table .*\n +\S|^ALTER TABLE .* ADD CONSTRAINT `),
	"diff":      regexp.MustCompile(`(?m)^no differences$`),
	"explain":   regexp.MustCompile(`(?m)^ +effective +\S|^SOURCE .* DECIDED BY\n\S`),
	"export":    regexp.MustCompile(`(?m)^\S+: [1-9]\d* rows? in \d+ parts?`),
	"infer":     regexp.MustCompile(`(?m)^COLUMN +TYPE .*\n\S`),
	"init":      regexp.MustCompile(`(?m)^wrote typejig.yaml$`),
	"load":      regexp.MustCompile(`(?m)^\S+: loaded [1-9]`),
	"plan-load": regexp.MustCompile(`/data/`),
	"publish":   regexp.MustCompile(`(?m)^\S+: (published to|unchanged in) `),
	"test":      regexp.MustCompile(`: [1-9]\d* passed, 0 failed`),
	"verify":    regexp.MustCompile(`equals the source: [1-9]`),
}

var (
	asksForJSON  = regexp.MustCompile(`--format (json|bigquery)\b`)
	intoDuckDB   = regexp.MustCompile(`--to (\S+\.duckdb)\b`)
	claimsAFile  = regexp.MustCompile(`(?m)(?:^wrote|published to|\ds ->) (\S+)$`)
	claimsALoad  = regexp.MustCompile(`(?m)loaded (\d+) rows? into the table (\S+) of [^\s:]+$`)
	jsonDocument = regexp.MustCompile(`(?ms)^[\[{]$.*^[\]}]$`)
)

// checkResult tests that a command which exited with 0 has printed a result, and has done what that claims.
func (g *guide) checkResult(command, printed string) {
	if _, file, redirected := strings.Cut(command, " > "); redirected {
		printed = read(g.t, g.shell.folder, strings.TrimSpace(file))
	}
	success := successes[strings.Fields(command)[1]]
	switch {
	case strings.TrimSpace(printed) == "":
		g.t.Errorf("%s prints nothing", command)
	case asksForJSON.MatchString(command):
		g.checkJSON(command, printed)
	case success != nil && !success.MatchString(printed):
		g.t.Errorf("%s: want a match of %s in:\n%s", command, success, printed)
	}

	for _, claim := range claimsAFile.FindAllStringSubmatch(printed, -1) {
		if !present(g.shell.folder, claim[1]) {
			g.t.Errorf("%s did not write %s", command, claim[1])
		}
	}
	if to := intoDuckDB.FindStringSubmatch(command); to != nil {
		for _, claim := range claimsALoad.FindAllStringSubmatch(printed, -1) {
			rows, table := claim[1], claim[2]
			if got := duckDB(g.t, filepath.Join(g.shell.folder, to[1]), "SELECT count(*) FROM "+table); got != rows {
				g.t.Errorf("%s: the table %s has %s rows, want %s", command, table, got, rows)
			}
		}
	}
}

// checkJSON wants a document, among any warnings, that names an export or a column and no failure.
func (g *guide) checkJSON(command, printed string) {
	document := jsonDocument.FindString(printed)
	named, failed := strings.Contains(document, `"name": "`), strings.Contains(document, `"status": "failed"`)
	if !json.Valid([]byte(document)) || !named || failed {
		g.t.Errorf("%s: want a result as JSON in:\n%s", command, printed)
	}
}
