package yamledit

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// writer draws a file, and notes what it means without the help of a parser.
type writer struct {
	*rapid.T
	lines   []line
	anchors []anchor
	unit    string
}

type line struct {
	text string
	// owner is the innermost value that the line is part of. A comment's is the collection around it.
	owner Path
	// isHeading is set if the line has only a key or a dash, with the value below it.
	isHeading bool
	isComment bool
	isMerge   bool
}

type anchor struct {
	name  string
	value any
}

// spellings are scalars as they are written, with what they mean.
var spellings = [][2]string{
	{"word", "word"}, {"two words", "two words"}, {"é☃x", "é☃x"}, {"12", "12"}, {"a#b", "a#b"}, {`""`, ""},
	{`'it''s # ]'`, "it's # ]"}, {`"a\"b, }"`, `a"b, }`}, {"!!str 7", "7"},
}

var keyNames = []string{"a", "b", "c", "é", "d e"}

func (w *writer) chance(oneIn int) bool { return rapid.IntRange(1, oneIn).Draw(w.T, "chance") == oneIn }

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

func (w *writer) keys() []string {
	return rapid.Permutation(keyNames).Draw(w.T, "keys")[:rapid.IntRange(1, 3).Draw(w.T, "count")]
}

func (w *writer) comment() string { return oneOf(w.T, "", "", " # it's: [x", "    # aligned") }

func (w *writer) between(margin string, owner Path) {
	if w.chance(3) {
		text := oneOf(w.T, "", margin+"# - a: b")
		w.lines = append(w.lines, line{text: text, owner: owner, isComment: true})
	}
}

// anchored draws a value, perhaps under a new anchor. Write gets the anchor's text.
func (w *writer) anchored(path Path, write func(property string) any) any {
	if !w.chance(4) {
		return write("")
	}
	name := fmt.Sprintf("n%d-%d-%d", len(w.lines), len(path), rapid.Uint32().Draw(w.T, "name"))
	name += fmt.Sprintf("-%x", path.Pointer())
	value := write("&" + name + " ")
	w.anchors = append(w.anchors, anchor{name: name, value: value})
	return value
}

// merge perhaps starts a mapping with the entries of an earlier one, and returns its text.
func (w *writer) merge(into map[string]any) string {
	for _, a := range slices.Backward(w.anchors) {
		if values, isMapping := a.value.(map[string]any); isMapping && w.chance(2) {
			for key, value := range values {
				into[key] = value
			}
			return "<<: *" + a.name
		}
	}
	return ""
}

// inline draws a value that stands on one line.
func (w *writer) inline(path Path) (text string, value any) {
	if len(w.anchors) > 0 && w.chance(5) {
		a := oneOf(w.T, w.anchors...)
		return "*" + a.name, a.value
	}
	value = w.anchored(path, func(property string) any {
		var parts []string
		switch kind := oneOf(w.T, "scalar", "scalar", "list", "mapping"); {
		case kind == "scalar" || len(path) > 4:
			spelling := oneOf(w.T, spellings...)
			text = property + spelling[0]
			return spelling[1]
		case kind == "list":
			list := []any{}
			for i := range rapid.IntRange(0, 3).Draw(w.T, "count") {
				part, item := w.inline(path.with(Index(i)))
				parts, list = append(parts, part), append(list, item)
			}
			text = property + "[" + strings.Join(parts, oneOf(w.T, ", ", ",  ")) + "]"
			return list
		}
		values := map[string]any{}
		if merge := w.merge(values); merge != "" {
			parts = append(parts, merge)
		}
		for _, key := range w.keys() {
			part, value := w.inline(path.with(Key(key)))
			parts, values[key] = append(parts, key+": "+part), value
		}
		padding := oneOf(w.T, "", " ")
		text = property + "{" + padding + strings.Join(parts, ", ") + padding + "}"
		return values
	})
	return text, value
}

// member draws the value after a key or a dash, which is in a column that margin reaches.
func (w *writer) member(head, margin string, path Path) any {
	add := func(text string) { w.lines = append(w.lines, line{text: text, owner: path}) }
	inner := margin + w.unit
	kind := oneOf(w.T, "inline", "inline", "mapping", "mapping", "list", "folded", "literal", "wrapped", "lines")
	if kind == "inline" || len(path) > 3 {
		text, value := w.inline(path)
		add(head + text + w.comment())
		return value
	}
	return w.anchored(path, func(property string) any {
		switch kind {
		case "folded":
			add(head + property + ">-" + w.comment())
			add(inner + "one # two")
			add(inner + "three: four")
			return "one # two three: four"
		case "literal":
			add(head + property + "|" + w.comment())
			add(inner + "- one")
			add("")
			add(inner + "  # two")
			return "- one\n\n  # two\n"
		case "wrapped":
			add(head + property + "one")
			add(inner + "two" + w.comment())
			return "one two"
		case "lines":
			return w.listInBrackets(head+property, inner, path)
		}
		if isItem := path.last().IsIndex; isItem && kind == "mapping" && property == "" {
			return w.mapping(head, margin+"  ", path)
		}
		heading := strings.TrimRight(head+property, " ") + w.comment()
		w.lines = append(w.lines, line{text: heading, owner: path, isHeading: true})
		if kind == "mapping" {
			return w.mapping(inner, inner, path)
		}
		if !path.last().IsIndex && w.chance(2) {
			inner = margin
		}
		list := []any{}
		for i := range rapid.IntRange(1, 3).Draw(w.T, "count") {
			w.between(inner, path)
			list = append(list, w.member(inner+"- ", inner, path.with(Index(i))))
		}
		return list
	})
}

func (w *writer) listInBrackets(head, margin string, path Path) (list []any) {
	w.lines = append(w.lines, line{text: head + "[" + w.comment(), owner: path, isHeading: true})
	for i := range rapid.IntRange(1, 3).Draw(w.T, "count") {
		text, item := w.inline(path.with(Index(i)))
		w.lines = append(w.lines, line{text: margin + text + "," + w.comment(), owner: path.with(Index(i))})
		list = append(list, item)
	}
	w.lines = append(w.lines, line{text: margin + "]", owner: path, isHeading: true})
	return list
}

// mapping draws a block, whose first line starts with first: a margin, or a dash.
func (w *writer) mapping(first, margin string, path Path) map[string]any {
	values := map[string]any{}
	if merge := w.merge(values); merge != "" {
		w.lines = append(w.lines, line{text: first + merge + w.comment(), owner: path, isMerge: true})
		first = margin
	}
	for _, key := range w.keys() {
		if first == margin {
			w.between(margin, path)
		}
		values[key] = w.member(first+key+": ", margin, path.with(Key(key)))
		first = margin
	}
	return values
}
