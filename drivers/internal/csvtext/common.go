package csvtext

import (
	"encoding/binary"
	"math/bits"

	"github.com/typejig/typejig/drivers/internal/grid"
)

// scanCommonCells takes cells for as long as they have no quote or escape, and a delimiter of one byte ends them.
// It only saves time, and returns where the first other cell starts.
func (s *scanner) scanCommonCells(start int) int {
	if len(s.Delimiter) > 1 || s.Escape != 0 {
		return start
	}
	text, delimiter := s.text, s.Delimiter[0]
	for count := s.block.Unfinished() + 1; count < maxCells; count++ {
		if start == len(text) || text[start] == s.Quote || text[start] == ' ' {
			break
		}
		end := findStop(text, start, delimiter)
		if end < 0 || text[end] != delimiter {
			break
		}
		kind := grid.Written
		if end == start {
			kind = grid.Empty
		}
		s.block.AddCell(kind, start, end)
		start = end + 1
	}
	return start
}

// findStop returns the place of the next delimiter, or control character up to the carriage return.
// It looks at eight bytes at a time, and returns -1 once fewer are left.
func findStop(text []byte, at int, delimiter byte) int {
	const eachByte, highBits = 0x0101010101010101, 0x8080808080808080
	// below sets the high bit of the first byte that is under a bound, and of none before that.
	below := func(word, bound uint64) uint64 { return (word - bound*eachByte) &^ word & highBits }
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		if stops := below(word, '\r'+1) | below(word^(uint64(delimiter)*eachByte), 1); stops != 0 {
			return at + bits.TrailingZeros64(stops)/8
		}
	}
	return -1
}
