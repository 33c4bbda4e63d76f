package yamledit

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Value is nil, a scalar's text as it was typed, a []Value or a map[string]Value.
type Value any

func valueOf(node *yaml.Node) Value {
	switch node = resolved(node); {
	case node == nil || isEmpty(node):
		return nil
	case node.Kind == yaml.SequenceNode:
		list := []Value{}
		for _, item := range node.Content {
			list = append(list, valueOf(item))
		}
		return list
	case node.Kind == yaml.MappingNode:
		values := map[string]Value{}
		for _, e := range entries(node) {
			values[e.key.Value] = valueOf(e.value)
		}
		return values
	}
	return node.Value
}

// List returns a value's items. A single value is a list of one.
func List(v Value) []Value {
	if list, isList := v.([]Value); isList || v == nil {
		return list
	}
	return []Value{v}
}

// Mapping returns a value's entries, if it has any.
func Mapping(v Value) map[string]Value {
	values, _ := v.(map[string]Value)
	return values
}

// Descend returns the value at a path below another, or nil.
func Descend(v Value, path Path) Value {
	for _, step := range path {
		if !step.IsIndex {
			v = Mapping(v)[step.Key]
		} else if list := List(v); step.Index < len(list) {
			v = list[step.Index]
		} else {
			return nil
		}
	}
	return v
}

var errNoSuchPlace = errors.New("the edit is for a place that the file does not have")

// meant returns what a value is to be after the change at a path below it.
func (c change) meant(v Value, path Path) (Value, error) {
	if len(path) == 0 {
		return valueOf(c.value), nil
	}
	if path[0].IsIndex {
		return c.meantList(slices.Clone(List(v)), path[0].Index, path[1:])
	}
	values := map[string]Value{}
	maps.Copy(values, Mapping(v))
	var err error
	values[path[0].Key], err = c.meant(values[path[0].Key], path[1:])
	return values, err
}

func (c change) meantList(list []Value, i int, rest Path) (_ Value, err error) {
	has := func(index int) bool { return index >= 0 && index < len(list) }
	switch {
	case i == len(list) && len(rest) == 0 && c.value != nil:
		return append(list, valueOf(c.value)), nil
	case !has(i):
		return nil, errNoSuchPlace
	case len(rest) > 0 || c.value != nil:
		list[i], err = c.meant(list[i], rest)
		return list, err
	case c.moveTo == nil:
		return slices.Delete(list, i, i+1), nil
	case !has(*c.moveTo):
		return nil, errNoSuchPlace
	}
	return moved(list, i, *c.moveTo), nil
}

// moved returns a new list, with one item at another place.
func moved[T any](list []T, from, to int) []T {
	return slices.Insert(slices.Concat(list[:from], list[from+1:]), to, list[from])
}

// loadAlike reports whether two values mean the same to the loader.
func loadAlike(a, b Value) bool { return reflect.DeepEqual(simplest(a), simplest(b)) }

// simplest takes a list of one for its item, and an empty mapping for nothing.
func simplest(v Value) Value {
	switch v := v.(type) {
	case []Value:
		list := make([]Value, len(v))
		for i, item := range v {
			list[i] = simplest(item)
		}
		if len(list) == 1 {
			return list[0]
		}
		return list
	case map[string]Value:
		values := map[string]Value{}
		for key, value := range v {
			if value = simplest(value); value != nil {
				values[key] = value
			}
		}
		if len(values) == 0 {
			return nil
		}
		return values
	}
	return v
}
