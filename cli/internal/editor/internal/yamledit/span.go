package yamledit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// This file finds where things start and end in the text, as byte offsets. The parser gives only lines and columns,
// and only of starts. The text has parsed, so these functions need not judge it.

const spaces = " \t\r\n"

var (
	lineBreak    = regexp.MustCompile(`\r\n|[\n\r\x{85}\x{2028}\x{2029}]`)
	blanks       = regexp.MustCompile(`^(?:[ \t\r\n]+|#[^\r\n]*)*`)
	property     = regexp.MustCompile(`^(?:&[\w-]+|![^ \t\r\n]*)`)
	doubleQuoted = regexp.MustCompile(`(?s)^"(?:[^"\\]|\\.)*"`)
	singleQuoted = regexp.MustCompile(`^'(?:[^']|'')*'`)
	blockHeader  = regexp.MustCompile(`^[|>][-+\d]*`)
	emptyLines   = regexp.MustCompile(`^(?: *\r?\n)*`)
)

func lineStarts(text string) []int {
	starts := []int{0}
	for _, at := range lineBreak.FindAllStringIndex(text, -1) {
		starts = append(starts, at[1])
	}
	return starts
}

// after returns the end of what a pattern matches at an offset.
func (d Document) after(pattern *regexp.Regexp, at int) int {
	return at + len(pattern.FindString(d.text[at:]))
}

// next returns the first offset from at on that is neither space nor comment.
func (d Document) next(at int) int { return d.after(blanks, at) }

func (d Document) has(at int, text string) bool { return strings.HasPrefix(d.text[at:], text) }

func (d Document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

// nextLine returns the start of the line below an offset.
func (d Document) nextLine(at int) int {
	if i := strings.IndexByte(d.text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(d.text)
}

// lineEnd returns the end of an offset's line, before its break.
func (d Document) lineEnd(at int) int {
	return at + len(strings.TrimRight(d.text[at:d.nextLine(at)], "\r\n"))
}

func (d Document) column(at int) int { return utf8.RuneCountInString(d.text[d.lineStart(at):at]) }

func (d Document) startsLine(at int) bool { return strings.TrimSpace(d.text[d.lineStart(at):at]) == "" }

// start is where a node starts, with its anchor and its tag.
func (d Document) start(node *yaml.Node) int {
	at := d.lineStarts[min(node.Line, len(d.lineStarts))-1]
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(d.text[at:])
		at += size
	}
	return at
}

// afterProperties is the end of a node's anchor and tag, or else its start.
func (d Document) afterProperties(node *yaml.Node) int {
	at := d.start(node)
	for _, isThere := range []bool{node.Anchor != "", node.Style&yaml.TaggedStyle != 0} {
		if isThere {
			at = d.after(property, d.next(at))
		}
	}
	return at
}

func hasProperties(node *yaml.Node) bool {
	return node.Anchor != "" || node.Style&yaml.TaggedStyle != 0
}

// content is where a node that is not empty starts, without its anchor and its tag.
func (d Document) content(node *yaml.Node) int { return d.next(d.afterProperties(node)) }

// end is where a node that is not empty ends. A comment after it is no part of it.
func (d Document) end(node *yaml.Node) int {
	at := d.content(node)
	switch {
	case node.Kind == yaml.AliasNode:
		return at + len("*"+node.Value)
	case isCollection(node):
		return d.collectionEnd(node)
	case node.Style&yaml.DoubleQuotedStyle != 0:
		return d.after(doubleQuoted, at)
	case node.Style&yaml.SingleQuotedStyle != 0:
		return d.after(singleQuoted, at)
	case isBlockScalar(node):
		return d.blockScalarEnd(node)
	}
	return d.afterWords(at, node.Value)
}

// afterWords passes over a scalar without escapes: its text has the words of its value, however they are spaced.
func (d Document) afterWords(at int, value string) int {
	for word := range strings.FieldsSeq(value) {
		at += strings.Index(d.text[at:], word) + len(word)
	}
	return at
}

func (d Document) blockScalarEnd(node *yaml.Node) int {
	header := d.content(node)
	end := d.after(blockHeader, header)
	keepsEmptyLines := strings.Contains(d.text[header:end], "+")
	if strings.Trim(node.Value, spaces) != "" {
		end = d.lineEnd(d.afterWords(d.nextLine(header), node.Value))
	}
	if below := d.nextLine(end); keepsEmptyLines && d.after(emptyLines, below) > below {
		end = d.lineEnd(d.lineStart(d.after(emptyLines, below) - 1))
	}
	return end
}

func (d Document) collectionEnd(node *yaml.Node) int {
	at := d.content(node) + len("[")
	if members := membersOf(node); len(members) > 0 {
		at = d.memberEnd(members[len(members)-1])
	}
	if !d.hasBrackets(node) {
		return at
	}
	if at = d.next(at); d.has(at, ",") {
		at = d.next(at + 1)
	}
	return at + len("]")
}

// hasBrackets is not true of a block, nor of the mapping in [a: b].
func (d Document) hasBrackets(node *yaml.Node) bool {
	return isFlow(node) && (node.Kind == yaml.SequenceNode || d.has(d.content(node), "{"))
}

// memberStart is where its key or its dash is, or else its value.
func (d Document) memberStart(m member) int {
	switch {
	case m.key() != nil:
		return d.start(m.key())
	case isFlow(m.parent):
		return d.start(m.value())
	case m.index == 0:
		return d.content(m.parent)
	case isEmpty(m.value()) && !hasProperties(m.value()): // which the parser places right after the dash
		return d.start(m.value()) - len("-")
	}
	previous, _ := m.sibling(-1)
	return d.next(d.memberEnd(previous))
}

// afterMark is the end of a member's colon or dash, if it has one.
func (d Document) afterMark(m member) int {
	if m.key() == nil && isFlow(m.parent) {
		return d.memberStart(m)
	}
	if m.key() == nil {
		return d.memberStart(m) + len("-")
	}
	end := d.end(m.key())
	if colon := d.next(end); d.has(colon, ":") {
		return colon + len(":")
	}
	return end
}

// head is the end of all that comes before the content of a member's value.
func (d Document) head(m member) int {
	if hasProperties(m.value()) {
		return d.afterProperties(m.value())
	}
	return d.afterMark(m)
}

func (d Document) memberEnd(m member) int {
	if isEmpty(m.value()) {
		return d.head(m)
	}
	return d.end(m.value())
}

// splice puts a text in place of the bytes from one offset to another.
type splice struct {
	from, to int
	text     string
}

func insertion(at int, text string) splice { return splice{from: at, to: at, text: text} }

func deletion(from, to int) splice { return splice{from: from, to: to} }

// with returns the document after some splices, which must not overlap.
func (d Document) with(splices ...splice) (Document, error) {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.from, b.from) })
	var text strings.Builder
	done := 0
	for _, s := range splices {
		if s.from < done || s.to < s.from || s.to > len(d.text) {
			return d, errUnusual
		}
		text.WriteString(d.text[done:s.from] + s.text)
		done = s.to
	}
	return parse(text.String() + d.text[done:])
}
