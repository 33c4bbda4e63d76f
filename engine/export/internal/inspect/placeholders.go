package inspect

import (
	"bytes"
	"slices"

	"github.com/typejig/typejig/engine/vector"
)

// wordsForNothing are what people write in a cell that has no value. No other word is proposed as NULL.
var wordsForNothing = []string{
	"n/a", "#n/a", "na", "n.a.", "null", `\N`, "none", "nil", "-", "--", "?", "unknown", "missing", "tbd",
}

// placeholders has those words as a column's values have spelled them.
type placeholders struct{ seen []string }

// hide returns text with NULL in their place.
func (p *placeholders) hide(text *vector.Vector) *vector.Vector {
	hidden := *text
	hidden.Null = slices.Clone(text.Null)
	for i, isNull := range text.Null {
		if isNull || !isWordForNothing(text.At(i)) {
			continue
		}
		hidden.Null[i] = true
		if !slices.Contains(p.seen, string(text.At(i))) {
			p.seen = append(p.seen, string(text.At(i)))
		}
	}
	return &hidden
}

func isWordForNothing(value []byte) bool {
	if len(value) == 0 || len(value) > len("unknown") || (value[0] >= '0' && value[0] <= '9') {
		return false
	}
	return slices.ContainsFunc(wordsForNothing, func(word string) bool { return bytes.EqualFold(value, []byte(word)) })
}
