package sandbox_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
)

func TestBuiltInTemplatesTakeTenThousandColumns(t *testing.T) {
	table := dialect.Table{Name: "t", Files: dialect.Files{Folder: "s3://bucket/t"}}
	for i := range 10_000 {
		table.Layout.Columns = append(table.Layout.Columns, schema.Unchanged(schema.Column{
			Name:     fmt.Sprintf("c%059d", i),
			Type:     schema.Type{Kind: schema.TimestampTZ, Precision: 6},
			Nullable: true,
			Comment:  strings.Repeat("comment ", 32),
		}))
	}
	t.Parallel()
	builtIn, _ := dialect.NewLibrary()
	for _, name := range builtIn.Names() {
		target, err := builtIn.Get(name) // a library is not safe for concurrent use
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err != nil {
				t.Fatal(err)
			}
			plan, err := target.Plan(table)
			if err != nil {
				t.Fatal(err)
			}
			plan.Findings = nil // most targets allow fewer columns
			for _, statement := range []dialect.Statement{dialect.DDL, dialect.View, dialect.Load, "schema_json"} {
				_, err := plan.Render(statement)
				_, refused := errors.AsType[sandbox.Refusal](err)
				if err != nil && !refused && target.Has(statement) {
					t.Errorf("%s: %v", statement, err)
				}
			}
		})
	}
}
