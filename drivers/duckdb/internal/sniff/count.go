package sniff

import (
	"bytes"
	"io"
	"unicode/utf8"
)

// CountRecords counts the records that are not blank, without splitting them.
// It is a check on DuckDB, which drops an overlong row, and all that follows an
// unclosed quote, without an error.
func CountRecords(text io.Reader, d Dialect) (int64, error) {
	delimiter := utf8.AppendRune(nil, d.Delimiter)
	c := counter{quote: d.Quote, delimiter: delimiter[len(delimiter)-1]}
	_, err := io.Copy(&c, afterSkipped(&standardized{Reader: text, quote: '"', bareCR: d.bareCR}, d))
	c.endLine()
	return c.records, err
}

type counter struct {
	quote, delimiter byte
	records          int64
	// bare is set within an unquoted value, where a quote is just text.
	quoted, bare, filled bool
}

func (c *counter) Write(text []byte) (int, error) {
	for rest := text; len(rest) > 0; {
		end := bytes.IndexByte(rest, c.quote)
		if end < 0 || c.quote == 0 {
			c.pass(rest)
			break
		}
		c.pass(rest[:end])
		c.quoted, c.filled, rest = !c.quoted && !c.bare, true, rest[end+1:]
	}
	return len(text), nil
}

// pass takes text that holds no quote.
func (c *counter) pass(text []byte) {
	for more := !c.quoted; more; {
		var line []byte
		line, text, more = bytes.Cut(text, []byte("\n"))
		line = bytes.TrimRight(line, " \r")
		if len(line) > 0 {
			c.filled, c.bare = true, line[len(line)-1] != c.delimiter
		}
		if more {
			c.endLine()
		}
	}
}

func (c *counter) endLine() {
	if c.filled {
		c.records++
	}
	c.filled, c.bare = false, false
}
