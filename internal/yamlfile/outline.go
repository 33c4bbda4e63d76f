package yamlfile

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Outline knows which fields a file has. Decode fills a struct's field of this type.
type Outline struct {
	file string
	root *yaml.Node
}

var pointerUnescapes = strings.NewReplacer("~0", "~", "~1", "/")

// Find returns the place of a field, and whether the file has it. It follows aliases and merges.
func (o Outline) Find(field string) (Place, bool) {
	d := decoder{file: o.file}
	node := o.root
	for _, step := range strings.Split(field, "/")[1:] {
		if node == nil {
			break
		}
		step = pointerUnescapes.Replace(step)
		d.enter(step)
		node = d.child(resolved(node), step)
	}
	if node == nil {
		return Place{}, false
	}
	return d.placeOf(node), true
}

// child returns a list's item or a mapping's value, or nil.
func (d *decoder) child(node *yaml.Node, step string) *yaml.Node {
	index, err := strconv.Atoi(step)
	switch isIndex := err == nil && index >= 0; {
	case node.Kind == yaml.SequenceNode && isIndex && index < len(node.Content):
		return node.Content[index]
	case node.Kind != yaml.MappingNode:
		return nil
	}
	entries := d.entries(step, node, 0)
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.key.Value == step }); i >= 0 {
		return entries[i].value
	}
	return nil
}
