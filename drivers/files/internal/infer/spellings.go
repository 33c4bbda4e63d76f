package infer

import (
	"bytes"
	"fmt"
	"math/bits"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// maxSpellings bounds how many numbers of a column are remembered. Versions and codes have far fewer.
const maxSpellings = 4096

// spelled is a number's text without the zeros that end its decimals.
type spelled [16]byte

// spellings finds one number in two spellings, such as 1.1 and 1.10, which may be two versions.
type spellings struct {
	// recent are those of a run of rows. They are not looked up until they are merged.
	recent []spelling
	// seen has a bit for each count of zeros that a number has ended in.
	seen map[spelled]uint16
	// scales has a bit for each count of decimals. Unless there are two, no number has two spellings.
	scales uint64
}

type spelling struct {
	number spelled
	zeros  uint8
}

func (s *spellings) observe(text []byte, scale int) {
	var added spelling
	if scale == 0 || len(text) > len(added.number) || bytes.ContainsAny(text[len(text)-min(len(text), 5):], "eE") {
		return
	}
	for text[len(text)-1] == '0' {
		text = text[:len(text)-1]
		added.zeros++
	}
	copy(added.number[:], text)
	s.recent = append(s.recent, added)
	s.scales |= 1 << scale
}

func (s *spellings) merge(other *spellings) {
	s.scales |= other.scales
	isFull := len(s.seen) >= maxSpellings
	if isFull && bits.OnesCount64(s.scales) < 2 {
		return
	}
	for _, added := range other.recent {
		s.note(added.number, 1<<added.zeros)
	}
	for number, zeros := range other.seen {
		s.note(number, zeros)
	}
}

func (s *spellings) note(number spelled, zeros uint16) {
	if s.seen == nil {
		s.seen = map[spelled]uint16{}
	}
	if known, isKnown := s.seen[number]; isKnown || len(s.seen) < maxSpellings {
		s.seen[number] = known | zeros
	}
}

// advice names the least number that has two spellings, so that the rows' order does not matter.
func (s *spellings) advice() *schema.Finding {
	if bits.OnesCount64(s.scales) < 2 {
		return nil
	}
	var least []byte
	var leastZeros uint16
	for number, zeros := range s.seen {
		if bits.OnesCount16(zeros) > 1 && (least == nil || bytes.Compare(number[:], least) < 0) {
			least, leastZeros = bytes.Clone(number[:]), zeros
		}
	}
	if least == nil {
		return nil
	}
	digits := string(bytes.TrimRight(least, "\x00"))
	shortest := digits + strings.Repeat("0", bits.TrailingZeros16(leastZeros))
	longest := digits + strings.Repeat("0", bits.Len16(leastZeros)-1)
	return &schema.Finding{
		Severity: schema.Warning, Code: "number_spellings",
		Message: fmt.Sprintf("%s and %s become one number", shortest, longest),
		Fix:     "set type: string if they are versions or codes, or add accept: [number_spellings]",
	}
}
