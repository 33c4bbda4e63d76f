package infer

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/schema"
)

var plainRules = sync.OnceValues(func() (*Rules, error) { return NewRules("", true) })

// inferred gives the type, and any warning, of a column whose values come in some blocks.
func inferred(t *testing.T, blocks ...[]string) string {
	rules, err := plainRules()
	if err != nil {
		t.Fatal(err)
	}
	sheet := NewSheet(rules, schema.CSVSource)
	for _, block := range blocks {
		var cells Cells
		for _, value := range block {
			cells.Observe(grid.Written, []byte(value), rules)
		}
		sheet.Add("c", &cells, ",")
	}
	column := sheet.Columns()[0]
	if column.Advice != nil {
		return fmt.Sprintf("%s [%s]", column.Type, column.Advice.Code)
	}
	return column.Type.String()
}

var columnExamples = map[string]struct {
	values []string
	want   string
}{
	"whole numbers":      {[]string{"0", "-7", "31000"}, "int64"},
	"past int64":         {[]string{"1", "89014103211118510720"}, "decimal(38,0)"},
	"decimals":           {[]string{"12", "12.50", " 3.25"}, "decimal(18,2)"},
	"decimal commas":     {[]string{"1.234", "1.234,50"}, "decimal(18,2)"},
	"an exponent":        {[]string{"1.5e10", "2"}, "float64"},
	"a leading zero":     {[]string{"31000", "00420"}, "string"},
	"truths":             {[]string{"TRUE", "false"}, "bool"},
	"one mask":           {[]string{"05/06/2024", "25/06/2024"}, "date"},
	"two masks":          {[]string{"05/06/2024", "06/06/2024"}, "string [ambiguous_date]"},
	"two readings":       {[]string{"1,234", "5,678"}, "string [ambiguous_number]"},
	"a stray number":     {[]string{"1", "2.5", "n/a"}, "string [mostly_numbers]"},
	"a stray date":       {[]string{"2024-01-10", "2024-01-11", "soon"}, "string [mostly_dates]"},
	"amounts":            {[]string{"$18.00", "-$5.25"}, "string [currency_amounts]"},
	"two currencies":     {[]string{"$18.00", "€5.25"}, "string"},
	"versions":           {[]string{"1.1", "1.2", "1.10"}, "decimal(18,2) [number_spellings]"},
	"offsets, and none":  {[]string{"2024-01-10T09:00:00Z", "2024-01-10T09:00:00"}, "string"},
	"words and a number": {[]string{"red", "green", "7"}, "string"},
}

func TestTypesOfCells(t *testing.T) {
	for name, c := range columnExamples {
		t.Run(name, func(t *testing.T) {
			if got := inferred(t, c.values); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestNeitherOrderNorBlocksChangeAType(t *testing.T) {
	pool := []string{
		"0", "7", "-7", "+7", "007", "1.5", "1.50", "1,5", "1,234", "1.234", "1 234,5", "1e3", "1.5e300", "true", " ",
		"12345678901234567890", "0.12345678901234567", "$5.00", "n/a", "2024-01-10", "10/01/2024", "01/13/2024",
		"2024-01-10 09:00:00", "2024-01-10T09:00:00Z", "09:00:00",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		values := make([]string, 2+random.IntN(3))
		for i := range values {
			values[i] = pool[random.IntN(len(pool))]
		}
		want := inferred(t, values)
		random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
		cut := random.IntN(len(values))
		if got := inferred(t, values[:cut], values[cut:]); got != want {
			t.Fatalf("%q and %q give %s, but in another order %s", values[:cut], values[cut:], got, want)
		}
	}
}
