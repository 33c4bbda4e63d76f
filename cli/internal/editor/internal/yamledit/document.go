// Package yamledit changes parts of a YAML file, and leaves the rest as its author wrote it.
package yamledit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// maxValues bounds what aliases may expand to.
const maxValues = 200_000

// Document is a parsed file. In a path, a string is a key and a number a place in a list.
type Document struct{ root *yaml.Node }

// Value is nil, a scalar's text as it was typed, a []Value or a map[string]Value.
type Value any

// Parse takes an empty file for an empty mapping.
func Parse(content []byte) (Document, error) {
	var root yaml.Node
	// The parser takes CRLF after a comment for two lines.
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	if err := yaml.Unmarshal(content, &root); err != nil {
		return Document{}, err
	}
	if root.Kind == 0 { // it has at most comments
		empty := &yaml.Node{Kind: yaml.MappingNode}
		root = yaml.Node{Kind: yaml.DocumentNode, HeadComment: string(content), Content: []*yaml.Node{empty}}
	}
	if budget := maxValues; !within(&root, &budget) {
		return Document{}, fmt.Errorf("the editor takes at most %d values in a file", maxValues)
	}
	return Document{&root}, nil
}

func within(node *yaml.Node, budget *int) bool {
	*budget--
	exceeds := func(child *yaml.Node) bool { return !within(child, budget) }
	return *budget > 0 && !slices.ContainsFunc(resolved(node).Content, exceeds)
}

func resolved(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// entries returns a mapping's values by key, with those that it merges.
func entries(node *yaml.Node) map[string]*yaml.Node {
	all := map[string]*yaml.Node{}
	if node.Kind != yaml.MappingNode {
		return all
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag != "!!merge" {
			all[pair[0].Value] = pair[1]
			continue
		}
		for _, source := range items(resolved(pair[1])) {
			for key, value := range entries(resolved(source)) {
				if all[key] == nil {
					all[key] = value
				}
			}
		}
	}
	return all
}

// items takes a single value as a list of one, as the loader does.
func items(node *yaml.Node) []*yaml.Node {
	switch {
	case node == nil || node.Tag == "!!null":
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

func index(step any) (int, bool) {
	if number, fromJSON := step.(float64); fromJSON {
		return int(number), true
	}
	i, ok := step.(int)
	return i, ok
}

func (d Document) find(path []any) *yaml.Node {
	node := d.root.Content[0]
	for _, step := range path {
		i, isIndex := index(step)
		switch list := items(node); {
		case isIndex && i >= 0 && i < len(list):
			node = resolved(list[i])
		case !isIndex && node != nil && node.Kind == yaml.MappingNode:
			node = resolved(entries(node)[fmt.Sprint(step)])
		default:
			return nil
		}
	}
	return node
}

// At returns the value at a path.
func (d Document) At(path ...any) Value { return valueOf(d.find(path)) }

func valueOf(node *yaml.Node) Value {
	switch node = resolved(node); {
	case node == nil || (node.Tag == "!!null" && node.Value == ""):
		return nil
	case node.Kind == yaml.SequenceNode:
		list := []Value{}
		for _, item := range node.Content {
			list = append(list, valueOf(item))
		}
		return list
	case node.Kind == yaml.MappingNode:
		values := map[string]Value{}
		for key, value := range entries(node) {
			values[key] = valueOf(value)
		}
		return values
	}
	return node.Value
}

// Lines returns the first line of each item of the list at a path.
func (d Document) Lines(path ...any) (lines []int) {
	for _, item := range items(d.find(path)) {
		lines = append(lines, item.Line)
	}
	return lines
}

var errNoSuchPlace = errors.New("the edit is for a place that the file does not have")
