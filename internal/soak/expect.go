//go:build linux

package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// contents is what a reader found in a table or a folder. The zero value means that there is none.
type contents struct {
	exists bool
	// lines has one for each row, sorted.
	lines []string
}

func contentsOf(lines []string) contents {
	slices.Sort(lines)
	return contents{exists: true, lines: lines}
}

func (c contents) equal(other contents) bool {
	return c.exists == other.exists && slices.Equal(c.lines, other.lines)
}

func (c contents) plus(other contents) contents {
	return contentsOf(slices.Concat(c.lines, other.lines))
}

// minus returns the rows beyond those of part, and whether all of part was there.
func (c contents) minus(part contents) (rest contents, complete bool) {
	rest.exists = c.exists
	missing := part.lines
	for _, line := range c.lines {
		if len(missing) > 0 && missing[0] == line {
			missing = missing[1:]
		} else {
			rest.lines = append(rest.lines, line)
		}
	}
	return rest, len(missing) == 0
}

func (c contents) overlaps(other contents) bool {
	return slices.ContainsFunc(other.lines, func(line string) bool {
		_, found := slices.BinarySearch(c.lines, line)
		return found
	})
}

func (c contents) String() string {
	if !c.exists {
		return "absent"
	}
	counts := map[int]int{}
	for _, line := range c.lines {
		_, generation := parseKey(line)
		counts[generation]++
	}
	text := fmt.Sprintf("%d rows", len(c.lines))
	for _, generation := range slices.Sorted(maps.Keys(counts)) {
		text += fmt.Sprintf(", %d of generation %d", counts[generation], generation)
	}
	return text
}

// parseKey returns zero, which no row has, for what is not a number.
func parseKey(line string) (id, generation int) {
	idText, rest, _ := strings.Cut(line, "|")
	generationText, _, _ := strings.Cut(rest, "|")
	id, _ = strconv.Atoi(idText)
	generation, _ = strconv.Atoi(generationText)
	return id, generation
}

// An expectation is a rule for contents, with its wording for a report.
type expectation struct {
	text  string
	metBy func(found contents) bool
}

func exactly(what string, want contents) expectation {
	return expectation{text: fmt.Sprintf("%s (%s)", what, want), metBy: want.equal}
}

func anyOf(choices ...expectation) expectation {
	var texts []string
	for _, choice := range choices {
		texts = append(texts, choice.text)
	}
	return expectation{
		text: strings.Join(texts, ", or "),
		metBy: func(found contents) bool {
			return slices.ContainsFunc(choices, func(choice expectation) bool { return choice.metBy(found) })
		},
	}
}

func snapshotOf(t table, generations []int) expectation {
	return expectation{
		text: fmt.Sprintf("exactly the rows of one of the generations %v", generations),
		metBy: func(found contents) bool {
			if len(found.lines) == 0 {
				return false
			}
			_, generation := parseKey(found.lines[0])
			return slices.Contains(generations, generation) && found.equal(t.contents(generation))
		},
	}
}

// chunksOf is all that a chunked export promises.
func chunksOf(t table, generations []int) expectation {
	return expectation{
		text: fmt.Sprintf("rows of the generations %v, with no key twice and every key common to them", generations),
		metBy: func(found contents) bool {
			seen := map[int]bool{}
			for _, line := range found.lines {
				id, generation := parseKey(line)
				want, exists := t.row(id, generation)
				genuine := exists && line == want.line() && slices.Contains(generations, generation)
				if !genuine || seen[id] {
					return false
				}
				seen[id] = true
			}
			for id := 1; id <= t.maxID; id++ {
				if !seen[id] && thereThroughout(t, id, generations) {
					return false
				}
			}
			return true
		},
	}
}

func thereThroughout(t table, id int, generations []int) bool {
	for _, generation := range generations {
		if _, exists := t.row(id, generation); !exists {
			return false
		}
	}
	return true
}

func appendedTo(before contents, added expectation) expectation {
	return expectation{
		text: fmt.Sprintf("what it held (%s) plus %s", before, added.text),
		metBy: func(found contents) bool {
			rest, complete := found.minus(before)
			return complete && added.metBy(rest)
		},
	}
}

func (r *round) expect(place string, found contents, want expectation) error {
	r.tally.checks++
	if want.metBy(found) {
		return nil
	}
	return fmt.Errorf("%s: found %s\n   expected %s", place, found, want.text)
}
