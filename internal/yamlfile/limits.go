package yamlfile

import "fmt"

const (
	maxFileBytes = 16 << 20
	maxMerges    = 32 // << inside <<
	maxErrors    = 50
	// Every place repeats the keys above it, so one with a longer path has none.
	maxFieldBytes = 1024

	// These two are counted after aliases are followed.
	maxValues    = 2_000_000
	maxTextBytes = 64 << 20
)

// checkValueCount refuses a file of too many values before the parser, which
// takes some 200 bytes for each, builds them. It counts the marks that start a
// value, and does not tell them from the same marks in quotes or comments.
func checkValueCount(file string, data []byte) error {
	values, line := 0, 1
	entryCounted := false // the comma and the colon of {a: 1, b: 2} mark one value
	for i, char := range data {
		switch char {
		case '\n':
			line++
		case ',', '[', '{':
			values++
			entryCounted = true
		case ':':
			if !entryCounted && endsWord(data, i) {
				values++
			}
			entryCounted = false
		case '-', '?':
			if endsWord(data, i) {
				values++
			}
		}
		if values > maxValues {
			return fmt.Errorf("%s:%d: the file has more than %d values; split it", file, line, maxValues)
		}
	}
	return nil
}

// endsWord errs towards true, because YAML also has line breaks outside ASCII.
func endsWord(data []byte, i int) bool {
	return i+1 == len(data) || data[i+1] <= ' ' || data[i+1] > '~'
}
