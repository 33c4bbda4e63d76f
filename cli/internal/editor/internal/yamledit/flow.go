package yamledit

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// This file adds, removes and moves the members of a collection that is written within brackets.

var (
	commaAfter = regexp.MustCompile(`^[ \t]*,`)
	gap        = regexp.MustCompile(`^[ \t]*`)
)

func (d Document) insertInFlow(parent *yaml.Node, index int, e entry) (Document, error) {
	members, text := membersOf(parent), flowMember(e)
	if len(members) == 0 {
		return d.with(insertion(d.content(parent)+len("["), text))
	}
	neighbour := members[min(index, len(members)-1)]
	start, end := d.memberStart(neighbour), d.memberEnd(neighbour)
	switch isLast := index == len(members); {
	case !isLast && d.hasOwnLines(neighbour):
		return d.with(insertion(d.lineStart(start), d.asLines([]string{text + ","}, d.column(start))))
	case !isLast:
		return d.with(insertion(start, text+", "))
	case !d.hasOwnLines(neighbour):
		return d.with(insertion(end, ", "+text))
	case d.after(commaAfter, end) > end:
		return d.with(insertion(d.nextLine(end), d.asLines([]string{text + ","}, d.column(start))))
	}
	return d.with(insertion(end, ","), insertion(d.nextLine(end), d.asLines([]string{text}, d.column(start))))
}

// hasOwnLines reports whether a member shares its lines with nothing but its comma and a comment.
func (d Document) hasOwnLines(m member) bool {
	rest := d.after(commaAfter, d.memberEnd(m))
	next := d.next(rest)
	return d.startsLine(d.memberStart(m)) && next >= d.nextLine(rest) && !d.has(next, ",")
}

func (d Document) removeFromFlow(m member) (Document, error) {
	start, end := d.memberStart(m), d.memberEnd(m)
	if d.hasOwnLines(m) {
		return d.with(deletion(d.lineStart(start), d.nextLine(end)))
	}
	if comma := d.next(end); d.has(comma, ",") {
		to := d.after(gap, comma+len(","))
		if endsLine := d.next(to) > to; endsLine && m.index > 0 {
			start, to = len(strings.TrimRight(d.text[:start], " ")), comma+len(",")
		}
		return d.with(deletion(start, to))
	}
	if previous, isThere := m.sibling(-1); isThere && d.memberEnd(previous) > d.lineStart(start) {
		start = d.memberEnd(previous)
	}
	return d.with(deletion(start, end))
}

// moveInFlow moves an item. If each has its own lines, the comment beside it goes along.
func (d Document) moveInFlow(members []member, from, to int) (Document, error) {
	var values, comments []splice
	for _, m := range members {
		end := d.memberEnd(m)
		values = append(values, splice{from: d.memberStart(m), to: end})
		comments = append(comments, splice{from: d.after(commaAfter, end), to: d.lineEnd(end)})
	}
	splices := d.rearranged(values, from, to)
	if !slices.ContainsFunc(members, func(m member) bool { return !d.hasOwnLines(m) }) {
		splices = append(splices, d.rearranged(comments, from, to)...)
	}
	return d.with(splices...)
}
