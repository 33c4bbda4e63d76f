package e2e

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
)

func TestSchemasAgreeWithTheLoader(t *testing.T) {
	for sort, c := range map[string]struct{ glob, wrong string }{
		"project":  {glob: "*/*/typejig.yaml", wrong: "exports: [{columns: {a: {lngth: 1}}}]"},
		"profile":  {glob: "profiles/*.yaml", wrong: "rules: [{target: {length: many}}]"},
		"template": {glob: "templates/*.yaml", wrong: "types: [{wen: x}]"},
	} {
		schema := compileSchema(t, typejig(t, t.TempDir(), "schema", sort))
		for _, file := range repositoryFiles(t, c.glob, "testdata/released/*/"+strings.TrimPrefix(c.glob, "*/*/")) {
			if err := schema.Validate(yamlAsJSON(t, read(t, root, file))); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
		if schema.Validate(yamlAsJSON(t, c.wrong)) == nil {
			t.Errorf("the %s schema takes %s", sort, c.wrong)
		}
	}
}

func compileSchema(t *testing.T, text string) *jsonschema.Schema {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("schema.json")
}

// yamlAsJSON returns a YAML document as the value that a schema validates.
func yamlAsJSON(t *testing.T, text string) any {
	var value any
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	asJSON, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
	if err != nil {
		t.Fatal(err)
	}
	return instance
}
