package export

import (
	"errors"
	"fmt"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// conversion takes a batch to the effective layout, and holds the result until the next.
type conversion struct {
	converters []*convert.Converter
	out        []*vector.Vector
	reports    []convert.Report
	// failed is the misfit that ends the export, if there is one.
	failed *convert.Misfit
}

func newConversion(layout schema.Layout) (*conversion, error) {
	count := len(layout.Columns)
	c := &conversion{out: make([]*vector.Vector, count), reports: make([]convert.Report, count)}
	for _, mapping := range layout.Columns {
		converter, err := convert.New(mapping)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", mapping.Source.Name, err)
		}
		c.converters = append(c.converters, converter)
	}
	return c, nil
}

func (c *conversion) run(columns []*vector.Vector) {
	c.failed = nil
	for i, converter := range c.converters {
		var err error
		c.out[i], c.reports[i], err = converter.Convert(columns[i])
		if misfit, ok := errors.AsType[*convert.Misfit](err); ok {
			c.failed = misfit
			return
		}
	}
}

// culprit is the misfit for which a row is quarantined, and the place of its column in the layout.
type culprit struct {
	*convert.Misfit
	column int
}

// culprits has the first of each row, or a zero value for a row that stays. It is nil if all of them stay.
func (c *conversion) culprits() (byRow []culprit) {
	for column, report := range c.reports {
		for i := range report.Quarantined {
			if byRow == nil {
				byRow = make([]culprit, c.out[0].Len())
			}
			if misfit := &report.Quarantined[i]; byRow[misfit.Row].Misfit == nil {
				byRow[misfit.Row] = culprit{Misfit: misfit, column: column}
			}
		}
	}
	return byRow
}

// remove takes the rows that have a culprit out of the result.
func (c *conversion) remove(culprits []culprit) {
	gone := make([]bool, len(culprits))
	for row, cause := range culprits {
		gone[row] = cause.Misfit != nil
	}
	for _, values := range c.out {
		values.Remove(gone)
	}
}
