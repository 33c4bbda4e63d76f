// Package yamledit changes values of a YAML file by changing their text, so that all else stays byte for byte.
//
// The parser says where each value starts, and span.go finds where it ends. After each edit the file is parsed
// again, and the edit is refused unless the file then holds what was meant.
package yamledit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// maxValues bounds what aliases may expand to.
const maxValues = 200_000

// Document is a file's text, and what it parses to.
type Document struct {
	text string
	// root is nil for a file that has only comments.
	root       *yaml.Node
	lineStarts []int
}

// Parse reads a file. An empty one has no values.
func Parse(content []byte) (Document, error) {
	text, err := encodingOf(content).NewDecoder().Bytes(content)
	if err != nil {
		return Document{}, err
	}
	return parse(string(text))
}

// encodingOf goes by the byte order marks that YAML allows, so that a file is written as it was read.
func encodingOf(content []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(content, []byte("\ufeff")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

func parse(text string) (Document, error) {
	var file yaml.Node
	// The parser takes CRLF after a comment for two lines.
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\r\n", "\n")), &file); err != nil {
		return Document{}, err
	}
	if budget := maxValues; !within(&file, &budget) {
		return Document{}, fmt.Errorf("the editor takes at most %d values in a file", maxValues)
	}
	d := Document{text: text, lineStarts: lineStarts(text)}
	if len(file.Content) > 0 && !isEmpty(file.Content[0]) {
		d.root = file.Content[0]
	}
	return d, nil
}

func within(node *yaml.Node, budget *int) bool {
	*budget--
	exceeds := func(child *yaml.Node) bool { return !within(child, budget) }
	return *budget > 0 && !slices.ContainsFunc(resolved(node).Content, exceeds)
}

// Text returns the file in UTF-8, without a byte order mark.
func (d Document) Text() string { return d.text }

// At returns the value at a path, or nil.
func (d Document) At(path ...Step) Value { return valueOf(d.find(path)) }

// find returns the node that a path leads to, through aliases and merges, or nil.
func (d Document) find(path Path) *yaml.Node {
	node := d.root
	for _, step := range path {
		node = resolved(node)
		if !step.IsIndex {
			node = lookUp(entries(node), step.Key)
		} else if list := items(node); step.Index >= 0 && step.Index < len(list) {
			node = list[step.Index]
		} else {
			return nil
		}
	}
	return node
}

// member is a key with its value, or an item of a list, as it is written in its parent.
type member struct {
	parent *yaml.Node
	index  int
}

// written returns the member that a path leads to, if it is written there: not behind an alias or a merge.
func (d Document) written(path Path) (m member, found bool) {
	node := d.root
	for _, step := range path {
		m = member{parent: node, index: indexOf(node, step)}
		if m.index < 0 {
			return member{}, false
		}
		node = m.value()
	}
	return m, len(path) > 0
}

func indexOf(parent *yaml.Node, step Step) int {
	switch {
	case parent == nil:
	case step.IsIndex && parent.Kind == yaml.SequenceNode && step.Index < len(parent.Content):
		return step.Index
	case !step.IsIndex && parent.Kind == yaml.MappingNode:
		return slices.IndexFunc(membersOf(parent), func(m member) bool {
			return !isMerge(m.key()) && resolved(m.key()).Value == step.Key
		})
	}
	return -1
}

func membersOf(parent *yaml.Node) []member {
	count := len(parent.Content)
	if parent.Kind == yaml.MappingNode {
		count /= 2
	}
	members := make([]member, count)
	for i := range members {
		members[i] = member{parent: parent, index: i}
	}
	return members
}

// key is nil for an item of a list.
func (m member) key() *yaml.Node {
	if m.parent.Kind == yaml.SequenceNode {
		return nil
	}
	return m.parent.Content[2*m.index]
}

func (m member) value() *yaml.Node {
	if m.parent.Kind == yaml.SequenceNode {
		return m.parent.Content[m.index]
	}
	return m.parent.Content[2*m.index+1]
}

// sibling returns the member so many places further on.
func (m member) sibling(distance int) (member, bool) {
	m.index += distance
	return m, m.index >= 0 && m.index < len(membersOf(m.parent))
}

type entry struct{ key, value *yaml.Node }

// entries returns a mapping's own entries, then those that it merges with <<.
func entries(node *yaml.Node) (all []entry) {
	if node == nil || node.Kind != yaml.MappingNode {
		return nil
	}
	taken := map[string]bool{}
	for _, m := range membersOf(node) {
		if key := resolved(m.key()); !isMerge(key) {
			all = append(all, entry{key: key, value: m.value()})
			taken[key.Value] = true
		}
	}
	for _, e := range merged(node) {
		if !taken[e.key.Value] {
			all = append(all, e)
			taken[e.key.Value] = true
		}
	}
	return all
}

// merged returns the entries that a mapping's << offer, in the order in which they count.
func merged(node *yaml.Node) (all []entry) {
	for _, m := range membersOf(node) {
		if m.key() == nil || !isMerge(m.key()) {
			continue
		}
		for _, source := range items(resolved(m.value())) {
			all = append(all, entries(resolved(source))...)
		}
	}
	return all
}

func lookUp(all []entry, key string) *yaml.Node {
	if i := slices.IndexFunc(all, func(e entry) bool { return e.key.Value == key }); i >= 0 {
		return all[i].value
	}
	return nil
}

// items takes a single value as a list of one, as the loader does.
func items(node *yaml.Node) []*yaml.Node {
	switch {
	case node == nil || isEmpty(node):
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

func resolved(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isMerge(key *yaml.Node) bool { return key.Tag == "!!merge" }

// isEmpty reports whether nothing at all is written for a value. The text null is a value, as it is to the loader.
func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Tag == "!!null" && node.Value == ""
}

func isCollection(node *yaml.Node) bool {
	return node.Kind == yaml.MappingNode || node.Kind == yaml.SequenceNode
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func isBlockScalar(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }
