package yamledit

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Edit sets the value at a path, removes it if Value is nil, or moves a list's item to another place.
type Edit struct {
	Path   []any `json:"path"`
	Value  any   `json:"value"`
	MoveTo *int  `json:"move_to"`
}

// Apply returns the file after the edits.
func Apply(content []byte, edits []Edit) ([]byte, error) {
	d, err := Parse(content)
	if err != nil {
		return nil, err
	}
	for _, e := range edits {
		if len(e.Path) == 0 {
			return nil, errNoSuchPlace
		}
		if err := e.apply(d.root.Content[0], e.Path); err != nil {
			return nil, err
		}
	}
	return d.encodeLike(content)
}

func (e Edit) removes() bool { return e.Value == nil && e.MoveTo == nil }

func (e Edit) apply(node *yaml.Node, path []any) error {
	if node.Kind == yaml.AliasNode { // the others who use the anchor keep it as it is
		*node = *detached(node.Alias)
	}
	if i, isIndex := index(path[0]); isIndex {
		return e.applyToList(node, i, path[1:])
	}
	if node.Kind != yaml.MappingNode {
		*node = yaml.Node{Kind: yaml.MappingNode, Style: styleUnder(path), LineComment: node.LineComment}
	}
	key, at := fmt.Sprint(path[0]), 0
	for at < len(node.Content) && node.Content[at].Value != key {
		at += 2
	}
	if at == len(node.Content) {
		merged := entries(node)[key]
		if merged == nil && e.removes() {
			return nil
		}
		keyNode := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key}
		node.Content = append(node.Content, keyNode, detached(merged))
	}
	value := node.Content[at+1]
	if len(path) > 1 {
		if err := e.apply(value, path[1:]); err != nil || len(value.Content) > 0 || !e.removes() {
			return err
		}
	} else if !e.removes() {
		return e.set(value)
	}
	node.Content = slices.Delete(node.Content, at, at+2) // it is removed, or left empty
	return nil
}

// styleUnder writes a new mapping on one line if it holds the attributes themselves.
func styleUnder(path []any) yaml.Style {
	if len(path) == 1 {
		return yaml.FlowStyle
	}
	return 0
}

func (e Edit) applyToList(node *yaml.Node, i int, rest []any) error {
	if node.Kind != yaml.SequenceNode {
		single := *node
		*node = yaml.Node{Kind: yaml.SequenceNode, Content: items(&single)}
	}
	if i == len(node.Content) && len(rest) == 0 && e.Value != nil {
		node.Content = append(node.Content, &yaml.Node{})
	}
	switch size := len(node.Content); {
	case i < 0 || i >= size || (e.MoveTo != nil && len(rest) == 0 && (*e.MoveTo < 0 || *e.MoveTo >= size)):
		return errNoSuchPlace
	case len(rest) > 0:
		return e.apply(node.Content[i], rest)
	case e.Value != nil:
		return e.set(node.Content[i])
	}
	item := node.Content[i]
	node.Content = slices.Delete(node.Content, i, i+1)
	if e.MoveTo != nil {
		node.Content = slices.Insert(node.Content, *e.MoveTo, item)
	}
	return nil
}

func (e Edit) set(node *yaml.Node) error {
	old := *node
	if err := node.Encode(e.Value); err != nil {
		return err
	}
	if node.Kind == yaml.SequenceNode && (old.Kind != yaml.SequenceNode || old.Style == yaml.FlowStyle) {
		node.Style = yaml.FlowStyle
	}
	for i, item := range node.Content { // an item that stays keeps its comments
		kept := slices.IndexFunc(old.Content, func(o *yaml.Node) bool { return o.Value == item.Value })
		if kept >= 0 && old.Kind == yaml.SequenceNode && item.Value != "" {
			node.Content[i] = old.Content[kept]
		}
	}
	node.Anchor = old.Anchor
	node.HeadComment, node.LineComment, node.FootComment = old.HeadComment, old.LineComment, old.FootComment
	return nil
}

// detached copies a node without its anchors and comments. Nil gives an empty one.
func detached(node *yaml.Node) *yaml.Node {
	if node = resolved(node); node == nil {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	copied := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		copied.Content = append(copied.Content, detached(child))
	}
	return copied
}
