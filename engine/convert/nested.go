package convert

import (
	"slices"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// members builds a node for each field or element. They inherit the parent's
// on_misfit, and so fail or change one by one.
func (n *node) members(form schema.Form) ([]*node, error) {
	nodes := make([]*node, len(n.mapping.Members))
	for i, m := range n.mapping.Members {
		m.Source.Form = form
		if m.Conversion.OnMisfit == "" {
			m.Conversion.OnMisfit = n.mapping.Conversion.OnMisfit
		}
		var err error
		if nodes[i], err = n.newNode(m, schema.MemberPath(n.path, m.Source.Name)); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

// nestedStep converts a typed list to a list, or a typed struct to a struct.
func (n *node) nestedStep() (step, error) {
	members, err := n.members(schema.TypedForm)
	if err != nil {
		return nil, err
	}
	if n.mapping.Type.Kind == schema.List {
		return listStep(members[0]), nil
	}
	sources := make([]int, len(members))
	for f, member := range members {
		name := member.mapping.Source.Name
		isSource := func(field schema.Field) bool { return field.Name == name }
		sources[f] = slices.IndexFunc(n.mapping.Source.Type.Fields, isSource)
		if sources[f] < 0 {
			return nil, settingError("no_conversion", "type", "the source's struct has no field %q", name)
		}
	}
	return func(in *vector.Vector, i int, out *vector.Vector) *problem {
		for f, member := range members {
			if !member.convert(in.Children[sources[f]], i, out.Children[f]) {
				return failedInside
			}
		}
		out.EndStruct()
		return nil
	}, nil
}

func listStep(element *node) step {
	return func(in *vector.Vector, i int, out *vector.Vector) *problem {
		for e := in.Offsets[i]; e < in.Offsets[i+1]; e++ {
			if !element.convert(in.Children[0], int(e), out.Children[0]) {
				return failedInside
			}
		}
		out.EndList()
		return nil
	}
}
