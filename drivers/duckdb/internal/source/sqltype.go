package source

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/dialect"
)

// shape is how a type is made of others.
type shape int

const (
	scalarShape shape = iota
	listShape         // also an array
	structShape
	mapShape
	unionShape
)

// sqlType is a type as DuckDB prints it, taken apart.
type sqlType struct {
	dialect.Native
	shape shape
	// members are a list's element, a map's key and value, or the fields of a struct or a union.
	members []member
}

type member struct {
	name string
	sqlType
}

var (
	listSuffix = regexp.MustCompile(`\[\d*\]$`)
	namedType  = regexp.MustCompile(`(?s)^("(?:[^"]|"")*"|[^ "(]+) (.+)$`)
)

var shortNames = map[string]string{"timestamp with time zone": "timestamptz", "time with time zone": "timetz"}

// parseType takes what it does not know for a scalar, which is read as text.
func parseType(text string) sqlType {
	t := sqlType{Native: dialect.Native{Full: text}}
	if suffix := listSuffix.FindString(text); suffix != "" {
		t.shape = listShape
		t.members = []member{{sqlType: parseType(strings.TrimSuffix(text, suffix))}}
		return t
	}
	name, rest, _ := strings.Cut(text, "(")
	t.Name = strings.ToLower(name)
	if short, found := shortNames[t.Name]; found {
		t.Name = short
	}
	arguments := splitArguments(strings.TrimSuffix(rest, ")"))
	switch {
	case t.Name == "decimal" && len(arguments) == 2:
		t.Precision, _ = strconv.Atoi(arguments[0]) // DuckDB printed them
		t.Scale, _ = strconv.Atoi(arguments[1])
	case t.Name == "enum":
		for _, label := range arguments {
			t.Length = max(t.Length, utf8.RuneCountInString(unquote(label)))
		}
	case t.Name == "map" && len(arguments) == 2:
		t.shape = mapShape
		t.members = []member{
			{name: "key", sqlType: parseType(arguments[0])},
			{name: "value", sqlType: parseType(arguments[1])},
		}
	case t.Name == "struct":
		t.setFields(structShape, arguments)
	case t.Name == "union":
		t.setFields(unionShape, arguments)
	}
	return t
}

// setFields leaves the type a scalar unless it has fields, each with a name.
func (t *sqlType) setFields(s shape, arguments []string) {
	var fields []member
	for _, argument := range arguments {
		found := namedType.FindStringSubmatch(argument)
		if found == nil {
			return
		}
		fields = append(fields, member{name: unquote(found[1]), sqlType: parseType(found[2])})
	}
	t.shape = s
	t.members = fields
}

// splitArguments cuts at the commas outside quotes and parentheses. It gives at least one argument.
func splitArguments(text string) (arguments []string) {
	var quote rune
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"', r == '\'':
			quote = r
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ',' && depth == 0:
			arguments = append(arguments, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	return append(arguments, strings.TrimSpace(text[start:]))
}

// unquote takes an identifier or a string.
func unquote(text string) string {
	if len(text) < 2 || !strings.ContainsAny(text[:1], `"'`) {
		return text
	}
	quote := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}
