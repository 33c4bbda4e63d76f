package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
)

var codeBlock = regexp.MustCompile("(?ms)^```(sh|yaml)\n(.*?)^```")

// TestGuides runs each page's commands beside the retail example's data. A YAML block that starts with a path is that file.
func TestGuides(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md") {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			for _, name := range []string{"data/orders.csv", "data/events.jsonl"} {
				write(t, filepath.Join(folder, name), read(t, "examples/retail", name))
			}
			example := strings.NewReplacer("go run .", "typejig", "examples/retail", copyRetail(t))
			for _, block := range codeBlock.FindAllStringSubmatch(read(t, page), -1) {
				if path := regexp.MustCompile(`^# (\S+\.yaml)\n`).FindStringSubmatch(block[2]); path != nil {
					write(t, filepath.Join(folder, path[1]), block[2])
				}
				for line := range strings.Lines(example.Replace(block[2])) {
					if block[1] != "sh" || !strings.HasPrefix(line, "typejig ") || strings.HasPrefix(line, "typejig ui") {
						continue
					}
					shell := exec.Command("sh", "-c", line)
					shell.Dir = folder
					if out, err := shell.CombinedOutput(); err != nil {
						t.Errorf("%s%v: %s", line, err, out)
					}
				}
			}
			for _, link := range regexp.MustCompile(`\]\(([^):#]+)[#)]`).FindAllStringSubmatch(read(t, page), -1) {
				if !present(filepath.Dir(page), link[1]) {
					t.Errorf("the link to %s is broken", link[1])
				}
			}
		})
	}
}

func TestSchemasAgreeWithTheLoader(t *testing.T) {
	for sort, glob := range map[string]string{"project": "*/*/typejig.yaml", "profile": "profiles/*.yaml", "template": "templates/*.yaml"} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(typejig(t, t.TempDir(), "schema", sort)))
		compiler := jsonschema.NewCompiler()
		if err != nil || compiler.AddResource("schema.json", document) != nil {
			t.Fatal(err)
		}
		validate := func(text string) error {
			var value any
			if err := yaml.Unmarshal([]byte(text), &value); err != nil {
				t.Fatal(err)
			}
			asJSON, _ := json.Marshal(value)
			instance, _ := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
			return compiler.MustCompile("schema.json").Validate(instance)
		}
		files, _ := filepath.Glob(glob)
		for _, file := range files {
			if err := validate(read(t, file)); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
		wrong := map[string]string{"project": "exports: [{columns: {a: {lngth: 1}}}]", "profile": "rules: [{target: {length: many}}]", "template": "types: [{wen: x}]"}[sort]
		if len(files) == 0 || validate(wrong) == nil {
			t.Errorf("the %s schema takes %s, or was tried on no file", sort, wrong)
		}
	}
}
