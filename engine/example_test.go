package engine_test

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Resolve columns against a profile, and render DDL.
func Example() {
	house := must(profile.Parse("house.yaml", []byte(`
rules:
  - match: {type: string, name: "*_at"}
    target: {type: timestamp, mask: "yyyy-MM-dd HH:mm:ss"}`)))
	result := profile.Resolve(profile.Request{
		Profiles: []*profile.Profile{house},
		Table: schema.Table{Columns: []schema.Column{
			{Name: "total", Type: must(schema.ParseType("decimal(18,2)"))},
			{Name: "paid_at", Type: schema.Type{Kind: schema.String}, Nullable: true},
		}},
	})
	if schema.HasErrors(result.Findings) {
		log.Fatal(result.Findings)
	}
	plan := must(must(dialect.Builtin("bigquery")).Plan(dialect.Table{Name: "orders", Layout: result.Layout}))
	fmt.Print(must(plan.Render(dialect.DDL)))
	// Output:
	// CREATE TABLE `orders` (
	//   `total` NUMERIC(18,2) NOT NULL,
	//   `paid_at` DATETIME
	// );
}

// Use a built-in profile, and see which rule decided.
func Example_explain() {
	snakeCase := must(must(profile.NewLibrary()).Get("snake-case"))
	result := profile.Resolve(profile.Request{
		Profiles: []*profile.Profile{snakeCase},
		Table:    schema.Table{Columns: []schema.Column{{Name: "UnitCost", Type: schema.Type{Kind: schema.Int32}}}},
	})
	column := result.Layout.Columns[0]
	fmt.Println(column.Name, "by", column.DecidedBy["rename"])
	// Output: unit_cost by snake-case/names
}

func TestTheEngineNeedsNoDriverAndNoCgo(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "./...")
	list.Env = append(os.Environ(), "CGO_ENABLED=0")
	packages, err := list.Output()
	forbidden := regexp.MustCompile(`(?m)^.*(typejig/(drivers|cli)|pgx|mysql|duckdb|gocloud).*`)
	if found := forbidden.Find(packages); err != nil || found != nil {
		t.Errorf("the engine imports %s (%v)", found, err)
	}
}
