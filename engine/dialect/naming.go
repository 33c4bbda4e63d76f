package dialect

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Case says how a target's names are derived from the effective ones.
type Case string

// The cases. The zero value is the template's own.
const (
	KeepCase  Case = "keep"
	LowerCase Case = "lower"
	UpperCase Case = "upper"
)

func (c Case) validate() error {
	if c != "" && c != KeepCase && c != LowerCase && c != UpperCase {
		return fmt.Errorf("the case of identifiers must be keep, lower or upper, not %q", c)
	}
	return nil
}

func (c Case) apply(name string) string {
	switch c {
	case LowerCase:
		return strings.ToLower(name)
	case UpperCase:
		return strings.ToUpper(name)
	}
	return name
}

// naming quotes and checks a dialect's identifiers and string literals.
type naming struct {
	open, close   string
	escape        *strings.Replacer
	literalPrefix string
	escapeLiteral *strings.Replacer
	letterCase    Case
	column, table nameLimit
	// doubtful may be nil.
	doubtful *regexp.Regexp
	doubt    string
}

type nameLimit struct {
	maxLength int
	inBytes   bool
	forbidden *regexp.Regexp
}

func newNaming(ids identifierRules, literals literalRules) (n naming, err error) {
	n.open = cmp.Or(ids.Quote, `"`)
	n.close = cmp.Or(ids.CloseQuote, n.open)
	n.escape = newEscaper(ids.Escapes, n.close)
	n.literalPrefix = valueOf(literals.Prefix)
	n.escapeLiteral = newEscaper(literals.Escapes, "'")
	n.letterCase = Case(ids.Case.Value)
	if err := n.letterCase.validate(); err != nil {
		return n, fmt.Errorf("%s: %w", ids.Case.Position, err)
	}
	if n.column, err = newNameLimit(ids.MaxLength, ids.LengthInBytes, ids.Forbidden); err != nil {
		return n, err
	}
	if ids.Doubtful != nil {
		n.doubt = ids.Doubtful.Note
		if n.doubtful, err = compilePattern(ids.Doubtful.Pattern); err != nil {
			return n, err
		}
	}
	n.table, err = newNameLimit(cmp.Or(ids.MaxTableLength, ids.MaxLength), ids.LengthInBytes, ids.ForbiddenTable)
	return n, err
}

// newEscaper doubles the closing quote, unless escapes say otherwise.
func newEscaper(escapes map[string]string, closing string) *strings.Replacer {
	escapes = overlay(escapes, map[string]string{closing: closing + closing})
	var pairs []string
	for _, text := range slices.Sorted(maps.Keys(escapes)) {
		pairs = append(pairs, text, escapes[text])
	}
	return strings.NewReplacer(pairs...)
}

func newNameLimit(maxLength *int, inBytes *bool, forbidden *yamlfile.Text) (limit nameLimit, err error) {
	limit = nameLimit{maxLength: valueOf(maxLength), inBytes: valueOf(inBytes)}
	limit.forbidden, err = compilePattern(valueOf(forbidden))
	return limit, err
}

// compilePattern returns nil for one that is empty.
func compilePattern(pattern yamlfile.Text) (compiled *regexp.Regexp, err error) {
	if pattern.Value == "" {
		return nil, nil
	}
	if compiled, err = regexp.Compile(pattern.Value); err != nil {
		return nil, fmt.Errorf("%s: %w", pattern.Position, err)
	}
	return compiled, nil
}

func (n naming) quote(name string) string { return n.open + n.escape.Replace(name) + n.close }

// bare removes the spaces and quotes in which two spellings of one SQL type may differ.
func (n naming) bare(sqlType string) string {
	return strings.NewReplacer(" ", "", n.open, "", n.close, "").Replace(sqlType)
}

func (n naming) literal(text string) string {
	return n.literalPrefix + "'" + n.escapeLiteral.Replace(text) + "'"
}

// refusal says why the target does not take a name, if it does not.
func (l nameLimit) refusal(name string) string {
	kept, unit := l.cut(name), "characters"
	if l.inBytes {
		unit = "bytes"
	}
	switch {
	case name == "" || strings.ContainsRune(name, 0):
		return fmt.Sprintf("the name %q is empty or holds a NUL", name)
	case kept != name:
		return fmt.Sprintf("the name %q is longer than %d %s", name, l.maxLength, unit)
	case l.forbidden != nil && l.forbidden.MatchString(name):
		return fmt.Sprintf("the name %q is not allowed, because of %q", name, l.forbidden.FindString(name))
	}
	return ""
}

// shorten ends a name that is too long in a hash.
func (l nameLimit) shorten(name string) string {
	if l.cut(name) == name {
		return name
	}
	suffix := sandbox.HashSuffix(name)
	l.maxLength = max(l.maxLength-len(suffix), 1)
	return strings.ToValidUTF8(l.cut(name), "") + suffix
}

// cut returns as much of a name as the target keeps.
func (l nameLimit) cut(name string) string {
	switch {
	case l.maxLength == 0 || len(name) <= l.maxLength:
		return name
	case l.inBytes:
		return name[:l.maxLength]
	case utf8.RuneCountInString(name) > l.maxLength:
		return string([]rune(name)[:l.maxLength])
	}
	return name
}
