package editor

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
)

const secretiveProject = `
redact_key: hush
sources: {shop: {url: "postgres://me:hush@db/${SHOP}"}}
exports:
  - source: "postgres://me:hush@db/crm"
    query: SELECT 'hush'
    target_schema: ${STAGE}
    tables: {users: {where: "key = 'hush'", columns: {id: {rename: user_id}}}}
`

func TestThePageSeesNoSource(t *testing.T) {
	document, err := yamledit.Parse([]byte(secretiveProject))
	shown := contentOf(projectFile, document)
	if text := fmt.Sprint(shown); err != nil || strings.Contains(text, "hush") || !strings.Contains(text, "user_id") {
		t.Errorf("the page sees %s, with the error %v", text, err)
	}
}

func TestWhichEditsOfTheProjectAreAdmitted(t *testing.T) {
	const rename = `["exports", 0, "columns", "a", "rename"]`
	for name, c := range map[string]struct{ path, value, refusal string }{
		"the defaults":           {path: `["default_profiles"]`, value: `["a"]`},
		"an override":            {path: rename, value: `"b"`},
		"a table's key":          {path: `["exports", 0, "tables", "users", "primary_key"]`, value: `"id"`},
		"removing a table":       {path: `["exports", 0, "tables", "users"]`, value: `null`},
		"a variable that shows":  {path: rename, value: `"${STAGE}_b"`},
		"a new variable":         {path: rename, value: `"${REGION}"`},
		"a source":               {path: `["exports", 0, "source"]`, value: `"x"`, refusal: "does not change"},
		"a whole entry":          {path: `["exports", 0]`, value: `null`, refusal: "does not change"},
		"the required profiles":  {path: `["required_profiles"]`, value: `[]`, refusal: "does not change"},
		"a source's variable":    {path: rename, value: `"${SHOP}"`, refusal: "may hold a secret"},
		"a password by its name": {path: rename, value: `["x", "${PGPASSWORD}"]`, refusal: "may hold a secret"},
	} {
		t.Run(name, func(t *testing.T) {
			var ops []yamledit.Edit
			sent := fmt.Appendf(nil, `[{"path": %s, "value": %s}]`, c.path, c.value)
			if err := json.Unmarshal(sent, &ops); err != nil {
				t.Fatal(err)
			}
			err := admit(ops, []byte(secretiveProject))
			if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
				t.Errorf("got the error %v, want %q", err, c.refusal)
			}
		})
	}
}
