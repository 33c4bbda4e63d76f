// Package report prints what the commands found, for people and for programs.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
)

// version is that of every JSON report.
const version = 1

// Printable escapes what a terminal would obey rather than show.
func Printable(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// Warning prints a warning about the export of a name or, if that is empty, about the whole run.
func Warning(w io.Writer, name, message string) {
	line := "warning: " + message
	if name != "" {
		line = name + ": " + line
	}
	fmt.Fprintln(w, Printable(line))
}

// Count spells a number of things: "1 row", "2,000 rows".
func Count[N int | int64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return humanize.Comma(int64(n)) + " " + thing
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// orEmpty makes a nil slice print as [] rather than null.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }
