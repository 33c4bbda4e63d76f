package yamledit

import "strings"

// This file adds, removes and moves the members of a collection that is written with lines and indentation.

func (d Document) insertInBlock(members []member, index int, e entry) (Document, error) {
	if last := members[len(members)-1].value(); e.key == nil && isFlow(last) {
		e.value = new(*e.value)
		e.value.Style = last.Style
	}
	lines := d.blockMember(e)
	first := d.memberStart(members[0])
	if index == 0 {
		return d.with(insertion(first, d.continuing(append(lines, ""), first)))
	}
	previous := members[index-1]
	text := d.asLines(lines, d.column(first))
	if e.key == nil && index > 1 && d.isBlankAbove(d.withComments(previous)) {
		text = d.newline() + text
	}
	return d.with(insertion(d.afterComments(previous), text))
}

// removeFromBlock takes out a member that has siblings. The comments above it stay, as they may be about more.
func (d Document) removeFromBlock(m member) (Document, error) {
	start, below := d.memberStart(m), d.nextLine(d.memberEnd(m))
	if !d.startsLine(start) { // it follows a dash, and the next key takes its place there
		next, _ := m.sibling(1)
		if nextStart := d.memberStart(next); d.lineStart(nextStart) == below {
			return d.with(deletion(start, nextStart))
		}
		return d.with(deletion(len(strings.TrimRight(d.text[:start], " ")), d.lineEnd(d.memberEnd(m))))
	}
	start = d.lineStart(start)
	if isSetApart := m.key() == nil && m.index > 0 && d.isBlankAbove(start); isSetApart {
		start = d.lineStart(start - 1)
	}
	return d.with(deletion(start, below))
}

// moveInBlock moves an item with its comments. What lies between the items stays where it is.
func (d Document) moveInBlock(members []member, from, to int) (Document, error) {
	places := make([]splice, len(members))
	for i, m := range members {
		places[i] = splice{from: d.withComments(m), to: d.afterComments(m)}
	}
	return d.with(d.rearranged(places, from, to)...)
}

// rearranged fills some places with each other's text, so that one has moved.
func (d Document) rearranged(places []splice, from, to int) []splice {
	for i, source := range moved(places, from, to) {
		places[i].text = d.text[source.from:source.to]
	}
	return places
}

// withComments returns the start of a member's line, or of the comments right above it in its own column.
func (d Document) withComments(m member) int {
	start := d.memberStart(m)
	comment := strings.Repeat(" ", d.column(start)) + "#"
	top := d.lineStart(start)
	for top > 0 && d.has(d.lineStart(top-1), comment) {
		top = d.lineStart(top - 1)
	}
	return top
}

// afterComments returns the start of the line below a member, and below the comments that are indented as part of it.
func (d Document) afterComments(m member) int {
	column, below := d.column(d.memberStart(m)), d.nextLine(d.memberEnd(m))
	for below < len(d.text) {
		line := d.text[below:d.lineEnd(below)]
		comment := strings.TrimLeft(line, " ")
		if !strings.HasPrefix(comment, "#") || len(line)-len(comment) <= column {
			break
		}
		below = d.nextLine(below)
	}
	return below
}

func (d Document) isBlankAbove(lineStart int) bool {
	return lineStart > 0 && strings.TrimSpace(d.text[d.lineStart(lineStart-1):lineStart]) == ""
}
