package yamlfile

import (
	"bytes"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML takes a leading ! for a tag, and keeps it out of the value. That would turn a condition into its opposite.
const tagAdvice = "YAML reads an unquoted ! as a tag; put the whole value in quotes"

var bareTag = regexp.MustCompile(`^[^#"']*\w: +![^!]`)

// spot is a line and a column, as a yaml.Node counts them.
type spot struct{ line, column int }

// loneMarks finds each "! ", since a node does not say that it had such a tag, but starts there.
func loneMarks(data []byte) map[spot]bool {
	if !bytes.Contains(data, []byte("! ")) {
		return nil
	}
	marks := map[spot]bool{}
	text := strings.TrimPrefix(string(data), "\ufeff")
	at := spot{line: 1, column: 1}
	for i, r := range text {
		if strings.HasPrefix(text[i:], "! ") {
			marks[at] = true
		}
		at.column++
		if r == '\n' {
			at = spot{line: at.line + 1, column: 1}
		}
	}
	return marks
}

func (d *decoder) hasStrayTag(node *yaml.Node) bool {
	hasOwnTag := node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!")
	return hasOwnTag || d.loneMarks[spot{line: node.Line, column: node.Column}]
}
