package yamledit

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Edit sets the value at a path, removes it if Value is nil, or moves a list's item to another place.
type Edit struct {
	Path Path `json:"path"`
	// Value is as it is decoded from JSON.
	Value  any  `json:"value"`
	MoveTo *int `json:"move_to"`
	// Alone keeps the edit of an anchored value from reaching its aliases, which would otherwise follow it.
	Alone bool `json:"-"`
}

// Refusal is the error for an edit that cannot be made.
type Refusal struct {
	// Index is the edit's place among those given.
	Index  int
	Reason error
}

func (r Refusal) Error() string { return r.Reason.Error() }

var (
	errUnusual   = errors.New("this part of the file is written in a way that only a text editor can change safely")
	errEmptyItem = errors.New("a list cannot have null as an item")
)

// Apply returns a file after some edits. Its error is a Refusal, unless the file does not parse.
func Apply(content []byte, edits []Edit) ([]byte, error) {
	d, err := Parse(content)
	if err != nil {
		return nil, err
	}
	// The work is easier if every line ends in a break.
	lacksBreak := d.text != "" && !strings.HasSuffix(d.text, "\n")
	if lacksBreak {
		if d, err = parse(d.text + d.newline()); err != nil {
			return nil, err
		}
	}
	for _, i := range order(edits) {
		if d, err = d.edit(edits[i]); err != nil {
			return nil, Refusal{Index: i, Reason: err}
		}
	}
	text := d.text
	if lacksBreak {
		text = strings.TrimSuffix(text, d.newline())
	}
	return encodingOf(content).NewEncoder().Bytes([]byte(text))
}

func (e Edit) removes() bool { return e.Value == nil && e.MoveTo == nil }

// shifts reports whether the edit may change which item an index means.
func (e Edit) shifts() bool { return len(e.Path) == 0 || e.Path.last().IsIndex }

// order returns the indexes of the edits to make. It leaves out a value that is set again, and removes a key as late
// as it can. So a value that was cleared and typed anew keeps its place and its comment, and so does its mapping.
func order(edits []Edit) (indexes []int) {
	var removals []int
	for i, e := range edits {
		if e.shifts() {
			indexes = append(append(indexes, removals...), i)
			removals = nil
			continue
		}
		later := edits[i+1:]
		if end := slices.IndexFunc(later, Edit.shifts); end >= 0 {
			later = later[:end]
		}
		isReplaced := slices.ContainsFunc(later, func(l Edit) bool { return l.Path.leadsTo(e.Path) })
		isBuiltOn := slices.ContainsFunc(later, func(l Edit) bool { return e.Path.leadsTo(l.Path) })
		switch {
		case isReplaced:
		case e.removes() && !isBuiltOn:
			removals = append(removals, i)
		default:
			indexes = append(indexes, i)
		}
	}
	return append(indexes, removals...)
}

// change is an Edit whose value is parsed.
type change struct {
	path   Path
	value  *yaml.Node
	moveTo *int
	alone  bool
}

func (d Document) edit(e Edit) (_ Document, err error) {
	c := change{path: e.Path, moveTo: e.MoveTo, alone: e.Alone}
	if e.Value != nil {
		if c.value, err = nodeOf(e.Value); err != nil {
			return d, err
		}
	}
	if len(c.path) == 0 || (c.moveTo != nil && !c.path.last().IsIndex) {
		return d, errNoSuchPlace
	}
	if d, err = d.change(c); err != nil || !e.removes() {
		return d, err
	}
	for c.path = c.path.parent(); d.isLeftEmpty(c.path); c.path = c.path.parent() {
		tidier, err := d.change(c)
		if err != nil { // the key stays, as when it keeps a comment out of the folded text above
			break
		}
		d = tidier
	}
	return d, nil
}

// isLeftEmpty reports whether a key has an empty collection, and nothing would be lost with it.
func (d Document) isLeftEmpty(path Path) bool {
	m, isWritten := d.written(path)
	if !isWritten || m.key() == nil || !isCollection(m.value()) || len(m.value().Content) > 0 {
		return false
	}
	hasComment := strings.Contains(d.text[d.afterMark(m):d.lineEnd(d.memberEnd(m))], "#") && !isFlow(m.parent)
	hidesMerged := lookUp(merged(m.parent), path.last().Key) != nil
	return !hasComment && !hidesMerged && m.value().Anchor == ""
}

// change makes a change, and checks that the file then holds what is meant.
func (d Document) change(c change) (Document, error) {
	meant, err := c.meant(d.At(), c.path)
	if err != nil {
		return d, err
	}
	// Aliases may follow the innermost anchor, so only what it holds is compared.
	var compared Path
	shared := d.sharedAlong(c.path.parent())
	if c.value != nil {
		shared = d.sharedAlong(c.path)
	}
	if len(shared) > 0 && !c.alone {
		compared = shared[len(shared)-1]
	}
	changed, err := d.rewrite(c)
	if err == nil && loadAlike(changed.At(compared...), Descend(meant, compared)) {
		return changed, nil
	}
	if c.alone && len(shared) > 0 && len(shared[0]) < len(c.path) && d.find(shared[0]).Kind == yaml.MappingNode {
		m, _ := d.written(shared[0])
		if apart, err := d.mergeItself(m); err == nil && loadAlike(apart.At(), d.At()) {
			if changed, err = apart.change(c); err == nil {
				return changed, nil
			}
		}
	}
	return d, d.anchorError(c)
}

func (d Document) rewrite(c change) (_ Document, err error) {
	old := d.find(c.path)
	isAsItIs := old != nil && c.value != nil && !isEmpty(old) && loadAlike(valueOf(old), valueOf(c.value))
	if isAsItIs || (old == nil && c.value == nil) {
		return d, nil
	}
	if d, err = d.own(c.path); err != nil {
		return d, err
	}
	m, isWritten := d.written(c.path)
	switch {
	case c.value != nil:
		return d.put(c.path, c.value)
	case isWritten && c.moveTo != nil:
		return d.move(m.parent, m.index, *c.moveTo)
	case isWritten:
		d, err = d.remove(c.path)
	}
	if isInherited := !c.path.last().IsIndex && d.find(c.path) != nil; err == nil && isInherited {
		return d.disinherit(c.path)
	}
	return d, err
}
