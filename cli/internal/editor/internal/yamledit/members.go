package yamledit

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// put writes a value at a path whose parents are the file's own, as far as they are there.
func (d Document) put(path Path, value *yaml.Node) (Document, error) {
	if _, isThere := d.written(path); isThere {
		return d.set(path, value)
	}
	step, above := path.last(), path.parent()
	holder, hasHolder := d.written(above)
	parent := d.root
	switch {
	case hasHolder:
		parent = holder.value()
	case len(above) > 0:
		return d.put(above, nested(Path{step}, value))
	case d.root == nil:
		return d.with(insertion(len(d.text), d.asLines(d.block(nested(path, value)), 0)))
	}
	whole := nested(Path{step}, value)
	wantsBlock := len(parent.Content) == 0 && !fitsOneLine(whole)
	switch {
	case hasHolder && (parent.Kind != whole.Kind || wantsBlock):
		return d.replace(holder, whole)
	case parent.Kind != whole.Kind:
		return d, errNoSuchPlace
	case step.IsIndex:
		return d.insert(parent, step.Index, entry{value: value})
	}
	return d.insert(parent, placeOfKey(parent, step.Key), entry{key: textNode(step.Key), value: value})
}

// placeOfKey is the end of a mapping, unless that has a key which usually comes later.
func placeOfKey(mapping *yaml.Node, key string) int {
	members, rank := membersOf(mapping), slices.Index(usualOrder, key)
	comesLater := func(m member) bool { return rank >= 0 && slices.Index(usualOrder, m.key().Value) > rank }
	if i := slices.IndexFunc(members, comesLater); i >= 0 {
		return i
	}
	return len(members)
}

func (d Document) insert(parent *yaml.Node, index int, e entry) (Document, error) {
	if isFlow(parent) {
		return d.insertInFlow(parent, index, e)
	}
	return d.insertInBlock(membersOf(parent), index, e)
}

// remove takes out the member that is written at a path.
func (d Document) remove(path Path) (Document, error) {
	m, _ := d.written(path)
	return d.removeMember(m, path.parent())
}

func (d Document) removeMember(m member, parentPath Path) (Document, error) {
	holder, hasHolder := d.written(parentPath)
	switch isOnly := len(membersOf(m.parent)) == 1; {
	case isFlow(m.parent):
		return d.removeFromFlow(m)
	case isOnly && hasHolder:
		return d.replace(holder, &yaml.Node{Kind: m.parent.Kind})
	}
	return d.removeFromBlock(m)
}

func (d Document) move(list *yaml.Node, from, to int) (Document, error) {
	if isFlow(list) {
		return d.moveInFlow(membersOf(list), from, to)
	}
	return d.moveInBlock(membersOf(list), from, to)
}

// asList makes a list of one out of the single value that stands for it.
func (d Document) asList(m member) (Document, error) {
	single := m.value()
	if isBlockScalar(single) {
		return d.replace(m, nested(Path{Index(0)}, single))
	}
	if isFlow(single) || !isCollection(single) {
		return d.with(insertion(d.start(single), "["), insertion(d.end(single), "]"))
	}
	start := d.content(single)
	return d.with(append(d.indenting(d.nextLine(start), d.end(single), "  "), insertion(start, "- "))...)
}

// indenting sets in the lines that start between two offsets, but for empty ones.
func (d Document) indenting(from, to int, margin string) (splices []splice) {
	for at := from; at < to; at = d.nextLine(at) {
		if d.lineEnd(at) > at {
			splices = append(splices, insertion(at, margin))
		}
	}
	return splices
}
