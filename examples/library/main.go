// Command library exports the project in the working folder, and loads it into warehouse.duckdb.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/typejig/typejig/drivers"
	"github.com/typejig/typejig/engine/project"
)

func main() {
	p, err := project.Open(project.Options{Drivers: drivers.All(), Settings: project.Settings{IfExists: "replace"}})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	outcomes, err := p.Export(context.Background(), project.ExportOptions{Validate: true, To: "warehouse.duckdb"})
	if err != nil {
		log.Fatal(err)
	}
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			log.Fatal(outcome.Name, ": ", outcome.Err)
		}
		fmt.Printf("%s: exported %d rows, loaded %d\n", outcome.Name, outcome.Rows, outcome.Load.Rows)
	}
}
