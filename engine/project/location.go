package project

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/yamlfile"
)

// location is where a source is, with its variables expanded.
type location struct {
	// address is a URL, or a path or glob from the working folder.
	address string
	// connection is the source's name under sources, if it has one.
	connection string
	// driver is nil for files of rows, and for a URL that no driver takes.
	driver *Source
	// isObject is set for files of rows in a bucket.
	isObject bool
}

func (l location) isDatabase() bool {
	return l.driver != nil || (serverurl.Scheme(l.address) != "" && !l.isObject)
}

// shown is the address without secrets.
func (l location) shown() string {
	if l.isObject {
		return serverurl.RedactObject(l.address)
	}
	return serverurl.Redact(l.address)
}

// locate finds an entry's source. If a variable is not set, the location has only its connection.
func (p *Project) locate(source yamlfile.Text) (l location, err error) {
	if named, ok := p.file.Sources[source.Value]; ok {
		l.connection = source.Value
		source = named.URL
	}
	isFromSettings := source.File == ""
	written := source.Value
	if !isFromSettings {
		if written, err = p.expandVariables(written, escapeCredential); err != nil {
			return l, err
		}
	}
	l.driver, l.address = p.drivers.sourceAt(written)
	l.isObject = p.drivers.isObject(written)
	if !isFromSettings {
		l.address = p.resolvePath(l.address)
	}
	return l, nil
}

// escapeCredential lets the password of postgres://me:${PASSWORD}@host hold any character.
func escapeCredential(before, value, after string) string {
	if serverurl.Scheme(before) == "" || strings.Contains(before, "@") || !strings.Contains(after, "@") {
		return value
	}
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

var variable = regexp.MustCompile(`\$?\$\{(\w+)\}`)

// expandVariables replaces ${NAME} from the environment; $${NAME} is that text
// itself. Adapt, if given, sees each value with the text on either side of it.
func (p *Project) expandVariables(text string, adapt func(before, value, after string) string) (string, error) {
	var expanded strings.Builder
	done := 0
	for _, at := range variable.FindAllStringSubmatchIndex(text, -1) {
		name := text[at[2]:at[3]]
		value, isSet := p.lookupEnv(name)
		switch {
		case strings.HasPrefix(text[at[0]:], "$$"):
			value = "${" + name + "}"
		case !isSet:
			return "", fmt.Errorf("the environment variable %s is not set", name)
		case adapt != nil:
			value = adapt(text[:at[0]], value, text[at[1]:])
		}
		expanded.WriteString(text[done:at[0]] + value)
		done = at[1]
	}
	return expanded.String() + text[done:], nil
}
