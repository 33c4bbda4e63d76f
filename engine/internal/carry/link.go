package carry

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// Link returns the effective columns that a layout's foreign key refers to in its parent's layout,
// or why the key would not hold between the two.
func Link(child schema.Layout, key schema.ForeignKey, parent schema.Layout) (references []string, whyNot string) {
	theirs := bySourceName(parent)
	if references, whyNot = theirs.effectiveNames(key.References); whyNot != "" {
		return nil, fmt.Sprintf("in %s, %s", key.Table, whyNot)
	}
	if len(references) != len(key.Columns) || !isKeyOf(parent, references) {
		return nil, fmt.Sprintf("its columns in %s are no key there", key.Table)
	}
	for i, name := range key.Columns {
		place := slices.IndexFunc(child.Columns, func(m schema.Mapping) bool { return m.Name == name })
		if place < 0 || !convertAlike(child.Columns[place], theirs[key.References[i]]) {
			return nil, fmt.Sprintf("%q is not converted as %s.%s is", name, key.Table, key.References[i])
		}
	}
	return references, ""
}

func isKeyOf(layout schema.Layout, columns []string) bool {
	sorted := slices.Sorted(slices.Values(columns))
	hasThem := func(key []string) bool { return slices.Equal(sorted, slices.Sorted(slices.Values(key))) }
	isItsKey := func(index schema.Index) bool { return index.Unique && hasThem(index.Columns) }
	isUniqueKey := layout.Constraints != nil && slices.ContainsFunc(layout.Constraints.Indexes, isItsKey)
	return isUniqueKey || hasThem(layout.PrimaryKey)
}

// convertAlike reports whether a value that both columns have in the source is still equal in both.
func convertAlike(child, parent schema.Mapping) bool {
	a, b := child.Type.Kind, parent.Type.Kind
	isOneSort := a == b || (a.IsInteger() && b.IsInteger()) || (a.IsText() && b.IsText())
	isPaddedAlike := child.Source.Native == parent.Source.Native || (!isPadded(child) && !isPadded(parent))
	return isOneSort && isPaddedAlike && reflect.DeepEqual(valueSettings(child), valueSettings(parent))
}

// isPadded finds SQL's character(n), whose spaces are exported, though the source does not compare them.
func isPadded(m schema.Mapping) bool {
	return strings.HasPrefix(m.Source.Native, "character(") && !m.Conversion.Trim
}

// valueSettings leaves out those that can only take a value away, which a foreign key allows.
func valueSettings(m schema.Mapping) schema.Conversion {
	settings := m.Conversion
	settings.NullValues = nil
	if settings.OnMisfit != schema.Nearest {
		settings.OnMisfit = ""
	}
	return settings
}
