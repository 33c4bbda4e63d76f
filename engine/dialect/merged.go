package dialect

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/typejig/typejig/templates"
)

// Merged is Source, but with a project's file laid over the built-in of its name, as one template.
func (l *Library) Merged(name string) ([]byte, error) {
	own, err := l.Source(name)
	if err != nil {
		return nil, err
	}
	name, _ = l.resolve(name) // Source has found it
	layers, err := l.layers(name)
	if err != nil || len(layers) < 2 || !slices.Contains(builtinTargets(), name) {
		return own, nil // a broken file is still worth seeing
	}
	if extends := layers[1].Extends.Value; extends != "" && extends != name {
		return own, nil
	}
	builtin, _ := fs.ReadFile(templates.Files, name+".yaml") // it is embedded
	var top, base yaml.Node
	if err := errors.Join(yaml.Unmarshal(own, &top), yaml.Unmarshal(builtin, &base)); err != nil {
		return nil, err
	}
	// The built-in's proof is not one of the changed template.
	deleteKey(base.Content[0], "proof")
	if len(top.Content) > 0 {
		deleteKey(top.Content[0], "extends")
		layOver(top.Content[0], base.Content[0], 0)
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(&base), encoder.Close())
	return text.Bytes(), err
}

func placeOfKey(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func deleteKey(mapping *yaml.Node, key string) {
	if at := placeOfKey(mapping, key); at >= 0 {
		mapping.Content = slices.Delete(mapping.Content, at, at+2)
	}
}

// layOver does to two mappings what file.over does, and keeps their comments.
func layOver(top, base *yaml.Node, depth int) {
	if depth == 1 && placeOfKey(top, "quote") >= 0 {
		deleteKey(base, "close_quote")
		deleteKey(base, "escapes")
	}
	for pair := range slices.Chunk(top.Content, 2) {
		at := placeOfKey(base, pair[0].Value)
		if at < 0 {
			base.Content = append(base.Content, pair...)
			continue
		}
		switch over, under := pair[1], base.Content[at+1]; {
		case depth == 0 && under.Kind == yaml.MappingNode:
			layOver(over, under, 1)
		case under.Kind == yaml.SequenceNode && over.Kind == yaml.SequenceNode:
			under.Content = slices.Concat(over.Content, under.Content)
		case under.Kind == yaml.SequenceNode: // one value stands for a list of one
			under.Content = slices.Insert(under.Content, 0, over)
		default:
			base.Content[at+1] = over
		}
	}
}
