package help

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite keys.json from the comments")

func TestKeysAreTheFieldsComments(t *testing.T) {
	comments := map[string]string{}
	for _, pkg := range []string{"project", "profile"} {
		paths, _ := filepath.Glob(filepath.Join("../../engine", pkg, "*.go"))
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			for node := range ast.Preorder(file) {
				if spec, ok := node.(*ast.TypeSpec); ok {
					addComments(comments, pkg, spec)
				}
			}
		}
	}
	if *update {
		text, _ := json.MarshalIndent(comments, "", "  ") // it is plain data
		if err := os.WriteFile("keys.json", append(text, '\n'), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(keys(), comments); diff != "" || len(comments) == 0 {
		t.Errorf("keys.json is stale; run go test ./internal/help -update:\n%s", diff)
	}
}

func addComments(comments map[string]string, pkg string, spec *ast.TypeSpec) {
	fields, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return
	}
	for _, field := range fields.Fields.List {
		isKey := field.Tag != nil && strings.Contains(field.Tag.Value, "yaml:") && len(field.Names) == 1
		if isKey && field.Doc != nil {
			name := pkg + "." + spec.Name.Name + "." + field.Names[0].Name
			comments[name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
		}
	}
}
