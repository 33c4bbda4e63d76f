// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxListed is the most names that Hint lists when none is near.
const maxListed = 25

// Hint returns advice for someone who typed an unknown word: the nearest
// known name or, when none is near, a list of them.
func Hint(word string, known []string) string {
	nearest, distance := nearest(word, known)
	switch {
	case len(known) == 0:
		return "there are none"
	case distance <= max(2, len(word)/3):
		return fmt.Sprintf("did you mean %q?", nearest)
	case len(known) > maxListed:
		return fmt.Sprintf("the nearest is %q", nearest)
	}
	return "choose from " + strings.Join(known, ", ")
}

func nearest(word string, known []string) (best string, distance int) {
	word = strings.ToLower(word[:min(len(word), 200)])
	for i, name := range known {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(name)); i == 0 || d < distance {
			best, distance = name, d
		}
	}
	return best, distance
}
