package yamledit

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// This file deals with values that several places share, through anchors, aliases and merges.

// own rewrites the values above a path so that they are written there, and an edit below them stays there.
// What the file holds does not change.
func (d Document) own(path Path) (_ Document, err error) {
	for depth := 1; depth < len(path) && err == nil; depth++ {
		above, next := path[:depth], path[depth]
		if d.find(above) == nil {
			break
		}
		if _, isWritten := d.written(above); !isWritten { // it comes from a merge
			d, err = d.put(above, d.find(above))
		}
		if m, isWritten := d.written(above); isWritten && err == nil && m.value().Kind == yaml.AliasNode {
			d, err = d.detach(m, next)
		}
		if m, isWritten := d.written(above); isWritten && err == nil && next.IsIndex && isSingle(m.value()) {
			d, err = d.asList(m)
		}
	}
	return d, err
}

func isSingle(node *yaml.Node) bool { return node.Kind != yaml.SequenceNode && !isEmpty(node) }

// detach replaces an alias. A mapping merges what it referred to, and so goes on following that.
func (d Document) detach(m member, next Step) (Document, error) {
	alias := m.value()
	if alias.Alias.Kind == yaml.MappingNode && !next.IsIndex {
		return d.replaceText(m, "{<<: *"+alias.Value+"}")
	}
	copied := *alias.Alias
	copied.Anchor = ""
	return d.replace(m, &copied)
}

// disinherit keeps a mapping from getting a key through <<. YAML cannot unset a key, so the others are written out in
// place of the merge.
func (d Document) disinherit(path Path) (Document, error) {
	mapping := d.find(path.parent())
	var kept []entry
	for _, e := range entries(mapping) {
		if e.key.Value != path.last().Key && indexOf(mapping, Key(e.key.Value)) < 0 {
			kept = append(kept, e)
		}
	}
	members := membersOf(mapping)
	i := slices.IndexFunc(members, func(m member) bool { return isMerge(m.key()) })
	if i < 0 {
		return d, errUnusual
	}
	if len(kept) == 0 {
		return d.removeMember(members[i], path.parent())
	}
	var inFlow, inBlock []string
	for _, e := range kept {
		inFlow = append(inFlow, flowMember(e))
		inBlock = append(inBlock, d.blockMember(e)...)
	}
	merge := splice{from: d.memberStart(members[i]), to: d.memberEnd(members[i]), text: strings.Join(inFlow, ", ")}
	if !isFlow(mapping) {
		merge.text = d.continuing(inBlock, merge.from)
	}
	return d.with(merge)
}

// sharedAlong returns the beginnings of a path, itself included, that lead to an anchor which is in use.
func (d Document) sharedAlong(path Path) (shared []Path) {
	for depth := 1; depth <= len(path); depth++ {
		if m, isWritten := d.written(path[:depth]); isWritten && firstAlias(d.root, m.value()) != nil {
			shared = append(shared, path[:depth])
		}
	}
	return shared
}

func firstAlias(within, anchored *yaml.Node) *yaml.Node {
	if anchored.Anchor == "" {
		return nil
	}
	if within.Alias == anchored {
		return within
	}
	for _, child := range within.Content {
		if alias := firstAlias(child, anchored); alias != nil {
			return alias
		}
	}
	return nil
}

// mergeItself turns &a {...} into {<<: &a {...}}. The aliases keep their value, and the mapping can have more.
func (d Document) mergeItself(m member) (Document, error) {
	mapping := m.value()
	start, end := d.start(mapping), d.end(mapping)
	if isFlow(mapping) {
		return d.with(insertion(start, "{<<: "), insertion(end, "}"))
	}
	first := d.content(mapping)
	splices := d.indenting(d.nextLine(start), end, strings.Repeat(" ", d.indentation()))
	if d.column(start) == d.column(first) { // it follows a dash
		return d.with(append(splices, insertion(start, "<<: "))...)
	}
	key := d.newline() + strings.Repeat(" ", d.column(first)) + "<<: "
	return d.with(append(splices, splice{from: d.afterMark(m), to: start, text: key})...)
}

// anchorError explains a refusal by the anchor in use that lies above the change or within it, if there is one.
func (d Document) anchorError(c change) error {
	var suspects []*yaml.Node
	if m, isWritten := d.written(c.path); isWritten && c.moveTo != nil {
		suspects = anchorsIn(m.parent)
	} else if isWritten {
		suspects = anchorsIn(m.value())
	}
	for _, shared := range d.sharedAlong(c.path.parent()) {
		suspects = append(suspects, d.find(shared))
	}
	for _, node := range suspects {
		if alias := firstAlias(d.root, node); alias != nil {
			return fmt.Errorf("line %d refers to the anchor &%s of line %d, and would lose or change its value; "+
				"make this edit in a text editor", alias.Line, node.Anchor, node.Line)
		}
	}
	return errUnusual
}

func anchorsIn(node *yaml.Node) (anchored []*yaml.Node) {
	if node.Anchor != "" {
		anchored = append(anchored, node)
	}
	for _, child := range node.Content {
		anchored = append(anchored, anchorsIn(child)...)
	}
	return anchored
}
