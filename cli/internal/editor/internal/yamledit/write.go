package yamledit

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// This file writes new values as a person would: attributes on one line, and what holds those in blocks.

// usualOrder is the order in which people write typejig's keys, where they have one.
var usualOrder = []string{
	"description", "include", "scope", "match_on", "target_table", "target_schema", "name", "add", "rules", "require",
	"tests", "match", "target", "assert", "message", "column", "override", "expect", "values",
}

// nodeOf takes a value that was decoded from JSON.
func nodeOf(value any) (*yaml.Node, error) {
	var parts []any
	node := &yaml.Node{Kind: yaml.SequenceNode}
	switch value := value.(type) {
	case string:
		return textNode(value), nil
	case float64:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatFloat(value, 'f', -1, 64)}, nil
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(value)}, nil
	case []any:
		parts = value
	case map[string]any:
		node.Kind = yaml.MappingNode
		for _, key := range slices.SortedFunc(maps.Keys(value), compareKeys) {
			if value[key] != nil {
				parts = append(parts, key, value[key])
			}
		}
	default:
		return nil, errEmptyItem
	}
	for _, part := range parts {
		child, err := nodeOf(part)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	return node, nil
}

func compareKeys(a, b string) int {
	rank := func(key string) int {
		if i := slices.Index(usualOrder, key); i >= 0 {
			return i
		}
		return len(usualOrder)
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// nested returns the value that has another at a path.
func nested(path Path, value *yaml.Node) *yaml.Node {
	for _, step := range slices.Backward(path) {
		if step.IsIndex {
			value = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}
		} else {
			value = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode(step.Key), value}}
		}
	}
	return value
}

// anchorOf returns the name by which a node can be written, in place of a copy.
func anchorOf(node *yaml.Node) string {
	if node.Kind == yaml.AliasNode {
		return node.Value
	}
	return node.Anchor
}

// inline writes a value on one line, for a place within brackets or outside them.
func inline(node *yaml.Node, inFlow bool) string {
	if anchor := anchorOf(node); anchor != "" {
		return "*" + anchor
	}
	if node.Kind == yaml.ScalarNode {
		return scalar(node, inFlow)
	}
	var members []string
	for _, m := range membersOf(node) {
		members = append(members, flowMember(entry{key: m.key(), value: m.value()}))
	}
	if node.Kind == yaml.SequenceNode {
		return "[" + strings.Join(members, ", ") + "]"
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// flowMember writes an entry, or an item if it has no key, for a place within brackets.
func flowMember(e entry) string {
	if e.key == nil {
		return inline(e.value, true)
	}
	return scalar(e.key, true) + ": " + inline(e.value, true)
}

// oldBool is what readers of YAML 1.1 take for a bool.
var oldBool = regexp.MustCompile(`^(?i:yes|no|on|off)$`)

func scalar(node *yaml.Node, inFlow bool) string {
	text := node.Value
	isQuoted := node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
	isNumberOrKeyword := node.Tag != "!!str" && node.Style == 0
	if isNumberOrKeyword || (!isQuoted && needsNoQuotes(text, inFlow)) {
		return text
	}
	isPrintable := !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) })
	sparesEscapes := strings.ContainsAny(text, `"\`) && !strings.Contains(text, "'")
	if isPrintable && (sparesEscapes || node.Style&yaml.SingleQuotedStyle != 0) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text) // YAML has all of Go's escapes
}

// needsNoQuotes asks the parser whether a text would be read as itself.
func needsNoQuotes(text string, inFlow bool) bool {
	trial := "key: " + text
	if inFlow {
		trial = "{" + trial + "}"
	}
	var file yaml.Node
	if text == "" || text == "<<" || oldBool.MatchString(text) || yaml.Unmarshal([]byte(trial), &file) != nil {
		return false
	}
	read := file.Content[0].Content[1]
	return read.Kind == yaml.ScalarNode && read.Tag == "!!str" && read.Value == text
}

// fitsOneLine reports whether a value is a scalar, a list of those, or a mapping of either.
func fitsOneLine(node *yaml.Node) bool {
	isScalar := func(n *yaml.Node) bool { return !isCollection(n) || anchorOf(n) != "" || len(n.Content) == 0 }
	isNested := func(n *yaml.Node) bool {
		isListOfScalars := n.Kind == yaml.SequenceNode && node.Kind == yaml.MappingNode && fitsOneLine(n)
		return !isScalar(n) && !isListOfScalars
	}
	return isScalar(node) || !slices.ContainsFunc(node.Content, isNested)
}

// blockMember writes an entry, or an item if it has no key, as lines that start in the first column.
func (d Document) blockMember(e entry) []string {
	switch isRecord := e.value.Kind == yaml.MappingNode && len(e.value.Content) > 0 && !isFlow(e.value); {
	case e.key == nil && isRecord && anchorOf(e.value) == "":
		lines := indented(d.block(e.value), len("- "))
		lines[0] = "- " + strings.TrimSpace(lines[0])
		return lines
	case e.key == nil:
		return []string{"- " + inline(e.value, false)}
	case fitsOneLine(e.value):
		return []string{scalar(e.key, false) + ": " + inline(e.value, false)}
	}
	return append([]string{scalar(e.key, false) + ":"}, indented(d.block(e.value), d.indentation())...)
}

func (d Document) block(node *yaml.Node) (lines []string) {
	for _, m := range membersOf(node) {
		lines = append(lines, d.blockMember(entry{key: m.key(), value: m.value()})...)
	}
	return lines
}

func indented(lines []string, columns int) []string {
	shifted := make([]string, len(lines))
	for i, line := range lines {
		shifted[i] = strings.Repeat(" ", columns) + line
	}
	return shifted
}

var firstIndent = regexp.MustCompile(`(?m)^\w+: *\r?\n( +)[^ #\r\n]`)

// indentation is how far the file sets in a block.
func (d Document) indentation() int {
	if match := firstIndent.FindStringSubmatch(d.text); match != nil {
		return len(match[1])
	}
	return 2
}

// newline is the file's line ending.
func (d Document) newline() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// asLines returns the text of whole lines, set in by some columns.
func (d Document) asLines(lines []string, columns int) string {
	return strings.Join(indented(lines, columns), d.newline()) + d.newline()
}

// continuing returns the text of lines of which the first starts at an offset, and the last has no break.
func (d Document) continuing(lines []string, at int) string {
	return strings.Join(lines, d.newline()+strings.Repeat(" ", d.column(at)))
}

// folded breaks a paragraph at single spaces, into lines of at most a width where it can.
func folded(text string, width int) (lines []string) {
	isSpace := func(i int) bool { return text[i] == ' ' || text[i] == '\t' }
	start, lastBreak := 0, 0
	for i := 1; i < len(text)-1; i++ {
		if text[i] == ' ' && !isSpace(i-1) && !isSpace(i+1) {
			lastBreak = i
		}
		if i-start >= width && lastBreak > start {
			lines = append(lines, text[start:lastBreak])
			start = lastBreak + 1
		}
	}
	return append(lines, text[start:])
}
