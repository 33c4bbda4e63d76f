package dictionary

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/typejig/typejig/cli/internal/report"
)

// Markdown writes a section for each table.
func (d *Dictionary) Markdown(w io.Writer) error {
	var page strings.Builder
	page.WriteString("# Data dictionary\n")
	for _, t := range d.tables {
		fmt.Fprintf(&page, "\n## %s\n\n", text(t.qualifiedName()))
		if t.comment != "" {
			fmt.Fprintf(&page, "%s\n\n", startsNoBlock(text(t.comment)))
		}
		fmt.Fprintf(&page, "From %s.\n\n", text(t.origin()))
		page.WriteString("| Column | Type | NULL | Comment | Tags | Origin |\n|---|---|---|---|---|---|\n")
		for _, c := range flattened(t.columns, "") {
			origin := text(c.origin)
			if c.redact != "" {
				origin += ", redacted by " + string(c.redact)
			}
			tags := strings.Join(c.tags, ", ")
			fmt.Fprintf(&page, "| %s | %s | %s | %s | %s | %s |\n",
				text(c.name), text(c.typeName), c.nullability(), text(c.comment), text(tags), origin)
		}
	}
	_, err := io.WriteString(w, page.String())
	return err
}

func (c column) nullability() string {
	switch {
	case c.keyPosition > 0:
		return "key"
	case c.nullable:
		return "yes"
	}
	return "no"
}

var (
	markup = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "~", `\~`, "$", `\$`,
		"&", "&amp;", "<", "&lt;", ">", "&gt;",
	)
	// An underscore is markup only if it can close emphasis, at the end of a word.
	closingUnderscores = regexp.MustCompile(`_+(?:[^\pL\pN_]|$)`)
	lineBreak          = regexp.MustCompile(`\r\n|[\r\n]`)
	blockStart         = regexp.MustCompile(`^(\d*)([-+=.)_])`)
)

// text keeps a user's words from being read as markup, and on one line.
func text(words string) string {
	lines := lineBreak.Split(words, -1)
	for i, line := range lines {
		escaped := markup.Replace(report.Printable(line))
		lines[i] = closingUnderscores.ReplaceAllStringFunc(escaped, func(run string) string {
			return strings.ReplaceAll(run, "_", `\_`)
		})
	}
	return strings.Join(lines, "<br>")
}

// startsNoBlock keeps a paragraph from being read as a list, a rule or code.
func startsNoBlock(paragraph string) string {
	return blockStart.ReplaceAllString(strings.TrimSpace(paragraph), `$1\$2`)
}
