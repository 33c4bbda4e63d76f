package files

import (
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/engine/schema"
)

// refusalOfRows returns the error for the rows of a file that has none of the published columns, and otherwise nil.
// They would all be NULL. Such a file does no harm without rows, as when it only says "No data today".
func refusalOfRows(in *input.Input, names []string, published *schema.Table) error {
	isInFile := func(c schema.Column) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, c.Name) })
	}
	if published == nil || len(published.Columns) == 0 || slices.ContainsFunc(published.Columns, isInFile) {
		return nil
	}
	return in.Faultf("has rows, but none of the published columns, such as %q: if its header is missing, add it; "+
		"if it does not belong here, move it or narrow the glob", published.Columns[0].Name)
}
