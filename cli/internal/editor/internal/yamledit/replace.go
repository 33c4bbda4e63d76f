package yamledit

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// minFoldWidth is the least width to which folded text is filled.
const minFoldWidth = 72

// set gives a member another value, and keeps as much of its text as can be kept.
func (d Document) set(path Path, value *yaml.Node) (Document, error) {
	m, _ := d.written(path)
	old := m.value()
	switch {
	case !isEmpty(old) && loadAlike(valueOf(old), valueOf(value)):
		return d, nil
	case old.Kind == yaml.SequenceNode && len(old.Content) > 0 && value.Kind != yaml.MappingNode:
		return d.setItems(path, items(value))
	case old.Kind == yaml.MappingNode && value.Kind != old.Kind && firstAlias(d.root, old) != nil:
		return d, errUnusual // only a mapping can be merged
	case old.Kind != yaml.ScalarNode || value.Kind != yaml.ScalarNode:
	case isBlockScalar(old) && fitsBlockScalar(value.Value):
		return d.setBlockScalar(m, value.Value)
	case value.Tag == "!!str":
		value = new(*value)
		value.Style = old.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)
	}
	return d.replace(m, value)
}

// setItems changes a list item by item, so that those which stay keep their comments.
func (d Document) setItems(path Path, wanted []*yaml.Node) (_ Document, err error) {
	for i := 0; err == nil; {
		m, _ := d.written(path)
		list := m.value()
		if i == len(wanted) && i == len(list.Content) {
			break
		}
		among := func(nodes []*yaml.Node, node *yaml.Node) int {
			return slices.IndexFunc(nodes[i:], func(n *yaml.Node) bool { return loadAlike(valueOf(n), valueOf(node)) })
		}
		item := member{parent: list, index: i}
		isUnwanted := i < len(list.Content) && among(wanted, item.value()) < 0
		switch {
		case i == len(wanted), isUnwanted && among(list.Content, wanted[i]) > 0:
			d, err = d.remove(path.with(Index(i)))
			continue
		case isUnwanted:
			d, err = d.set(path.with(Index(i)), wanted[i])
		case among(list.Content, wanted[i]) < 0:
			d, err = d.insert(list, i, entry{value: wanted[i]})
		case among(list.Content, wanted[i]) > 0:
			d, err = d.move(list, i+among(list.Content, wanted[i]), i)
		}
		if _, isThere := d.written(path.with(Index(i))); err == nil && !isThere {
			err = errUnusual
		}
		i++
	}
	return d, err
}

// replace writes a value in place of a member's. The key, the anchor and a comment beside them stay.
func (d Document) replace(m member, value *yaml.Node) (Document, error) {
	if isFlow(m.parent) || fitsOneLine(value) {
		return d.replaceText(m, inline(value, isFlow(m.parent)))
	}
	head := d.head(m)
	below := d.nextLine(max(head, d.memberEnd(m)))
	lines := d.asLines(d.block(value), d.column(d.memberStart(m))+d.indentation())
	return d.with(deletion(head, d.memberEnd(m)), insertion(below, lines))
}

func (d Document) replaceText(m member, text string) (Document, error) {
	old, head, end := m.value(), d.head(m), d.memberEnd(m)
	if isEmpty(old) {
		return d.with(insertion(head, " "+text))
	}
	start := d.content(old)
	switch {
	case isBlockScalar(old):
		header := splice{from: start, to: d.after(blockHeader, start), text: text}
		return d.with(header, deletion(d.nextLine(start), d.nextLine(end)))
	case isCollection(old) && !isFlow(old) && d.startsLine(start):
		return d.with(insertion(head, " "+text), deletion(d.lineStart(start), d.nextLine(end)))
	}
	return d.with(splice{from: start, to: end, text: text})
}

// fitsBlockScalar reports whether a text can stand under | or > with no indicator but -.
func fitsBlockScalar(text string) bool {
	isOdd := func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) }
	body := strings.TrimSuffix(text, "\n")
	return body != "" && strings.Trim(body, spaces) == body && !strings.ContainsFunc(body, isOdd)
}

// setBlockScalar keeps the text in a block, and folds it if it was folded.
func (d Document) setBlockScalar(m member, text string) (Document, error) {
	old := m.value()
	start := d.content(old)
	from, to := d.nextLine(start), d.nextLine(d.end(old))
	columns, width := d.column(d.memberStart(m))+d.indentation(), minFoldWidth
	if oldBody := d.text[from:to]; strings.Trim(oldBody, spaces) != "" {
		columns = d.column(to - len(strings.TrimLeft(oldBody, spaces)))
		for line := range strings.Lines(oldBody) {
			width = max(width, len(strings.TrimSpace(line)))
		}
	}
	body, endsInBreak := strings.CutSuffix(text, "\n")
	header, lines := "|", strings.Split(body, "\n")
	if old.Style&yaml.FoldedStyle != 0 && len(lines) == 1 {
		header, lines = ">", folded(body, width)
	}
	if !endsInBreak {
		header += "-"
	}
	return d.with(
		splice{from: start, to: d.after(blockHeader, start), text: header},
		splice{from: from, to: to, text: d.asLines(lines, columns)},
	)
}
