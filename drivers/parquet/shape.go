package parquet

import (
	"errors"
	"fmt"

	pq "github.com/apache/arrow-go/v18/parquet"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/typejig/typejig/engine/schema"
)

// shape is a column, or a part of one, with the levels by which its leaves say where their values belong.
type shape struct {
	Type schema.Type
	// A definition level of at least reached gives it a place, and one of at least present a value that is not NULL.
	reached, present int16
	// continued is the repetition level of each of a list's elements but the first.
	continued int16
	// members are a struct's fields, or a list's element.
	members []*shape
	// isVariant marks a struct that holds the parts of a VARIANT.
	isVariant bool
	// A leaf has a column, which is at a place among the file's.
	column *pqschema.Column
	place  int
}

func (s *shape) isNullable() bool { return s.present > s.reached }

// position is how deep a node lies.
type position struct {
	definition, repetition int16
	depth                  int
}

func (p position) inStruct() position {
	p.depth++
	return p
}

func (p position) inList() position {
	return position{definition: p.definition + 1, repetition: p.repetition + 1, depth: p.depth + 1}
}

// shaper meets the leaves in the order of the file's schema.
type shaper struct {
	file   *pqschema.Schema
	leaves int
}

// shapesOf returns the shape of each column. A map is a list of its keys and values.
func shapesOf(file *pqschema.Schema) (shapes []*shape, err error) {
	s, root := shaper{file: file}, file.Root()
	shapes = make([]*shape, root.NumFields())
	for i := range shapes {
		if shapes[i], err = s.field(root.Field(i), position{}); err != nil {
			return nil, fmt.Errorf("column %q: %w", root.Field(i).Name(), err)
		}
	}
	return shapes, nil
}

// field applies a node's repetition. A repeated one that no LIST or MAP holds is a list in itself.
func (s *shaper) field(node pqschema.Node, at position) (field *shape, err error) {
	reached := at.definition
	switch node.RepetitionType() {
	case pq.Repetitions.Repeated:
		field, err = listOf(s.value, node, at)
	case pq.Repetitions.Optional:
		at.definition++
		fallthrough
	default:
		field, err = s.value(node, at)
	}
	if err == nil {
		field.reached = reached
	}
	return field, err
}

// value ignores a node's repetition, which its position already counts.
func (s *shaper) value(node pqschema.Node, at position) (*shape, error) {
	if at.depth > schema.MaxDepth {
		return nil, errTooDeep
	}
	group, isGroup := node.(*pqschema.GroupNode)
	if !isGroup {
		return s.leaf(at)
	}
	_, isList := group.LogicalType().(pqschema.ListLogicalType)
	_, isMap := group.LogicalType().(pqschema.MapLogicalType) // or MAP_KEY_VALUE, which stood for MAP
	switch {
	case (isList || isMap) && group.NumFields() == 1 && isRepeated(group.Field(0)):
		if element := wrapped(group, isMap); element != nil {
			return listOf(s.field, element, at)
		}
		return listOf(s.value, group.Field(0), at)
	case (isList || isMap) && !isRepeated(group):
		return nil, damaged(errors.New("a list or a map must hold one repeated field"))
	}
	return s.structOf(group, at)
}

// wrapped returns the element within the repeated field of a list, or the key of a map without values. It returns
// nil where the repeated field is itself the element, by the format's rules for backward compatibility.
func wrapped(list *pqschema.GroupNode, isMap bool) pqschema.Node {
	repeated, isGroup := list.Field(0).(*pqschema.GroupNode)
	if !isGroup || repeated.NumFields() != 1 || isRepeated(repeated.Field(0)) {
		return nil
	}
	namedAsElement := repeated.Name() == "array" || repeated.Name() == list.Name()+"_tuple"
	if namedAsElement && !isMap {
		return nil
	}
	return repeated.Field(0)
}

func isRepeated(node pqschema.Node) bool { return node.RepetitionType() == pq.Repetitions.Repeated }

func listOf(shapeOf func(pqschema.Node, position) (*shape, error), node pqschema.Node, at position) (*shape, error) {
	inside := at.inList()
	element, err := shapeOf(node, inside)
	if err != nil {
		return nil, err
	}
	return &shape{
		Type: schema.ListOf(element.Type), members: []*shape{element},
		reached: at.definition, present: at.definition, continued: inside.repetition,
	}, nil
}

func (s *shaper) structOf(group *pqschema.GroupNode, at position) (*shape, error) {
	whole := &shape{Type: schema.Type{Kind: schema.Struct}, reached: at.definition, present: at.definition}
	_, whole.isVariant = group.LogicalType().(pqschema.VariantLogicalType)
	for i := range group.NumFields() {
		member, err := s.field(group.Field(i), at.inStruct())
		if err != nil {
			return nil, err
		}
		whole.members = append(whole.members, member)
		whole.Type.Fields = append(whole.Type.Fields, schema.Field{Name: group.Field(i).Name(), Type: member.Type})
	}
	return whole, nil
}

func (s *shaper) leaf(at position) (_ *shape, err error) {
	leaf := &shape{reached: at.definition, present: at.definition, column: s.file.Column(s.leaves), place: s.leaves}
	s.leaves++
	leaf.Type, err = leafType(leaf.column)
	return leaf, err
}
