// Package yamlfile reads typejig's YAML files into structs. It reports every
// unknown key and ill-shaped value with its file and line, and keeps scalars
// as they were typed: in a list of strings, NULL and 00 are that text.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/typejig/typejig/engine/schema"
)

// Text is a string that knows where its first line stands.
type Text struct {
	Value string
	Place
	// Written is Value as it was before an Expander changed it, and otherwise empty.
	Written string
}

// Expander rewrites a scalar before it is decoded.
type Expander func(value string) (string, error)

// Name returns a file's name without folder or extension, and whether it is a YAML file.
func Name(file string) (string, bool) {
	extension := path.Ext(file)
	isYAML := strings.EqualFold(extension, ".yaml") || strings.EqualFold(extension, ".yml")
	return strings.TrimSuffix(path.Base(file), extension), isYAML
}

// Read returns the content of a file, unless it is past the size limit.
func Read(file fs.File) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err == nil && len(data) > maxFileBytes {
		err = fmt.Errorf("the file is larger than the limit of %d MiB", maxFileBytes>>20)
	}
	return data, errors.Join(err, file.Close())
}

// Decode fills the struct that into points at. Fields are named by `yaml`
// tags; the option "raw" keeps a value from expand, which may be nil, and
// "notnull" refuses an unquoted null. A field of type Place or schema.Position gets the place of its struct,
// and a string with the option "field" its path.
func Decode(file string, data []byte, into any, expand Expander) error {
	late, err := DecodeLate(file, data, into, expand)
	return errors.Join(err, late)
}

// DecodeLate is Decode for a caller that can do without the fields whose tags
// have the option "late". What expand refuses within those stays unset, and is
// reported apart from the other errors.
func DecodeLate(file string, data []byte, into any, expand Expander) (late, err error) {
	root, err := parse(file, data)
	if root == nil {
		return nil, err
	}
	d := decoder{file: file, expand: expand, loneMarks: loneMarks(data)}
	d.decode("the file", root, reflect.ValueOf(into).Elem())
	return errors.Join(d.lateErrs...), errors.Join(d.errs...)
}

// parse returns the root of a file's one document, or nil if it has none.
func parse(file string, data []byte) (*yaml.Node, error) {
	if err := checkValueCount(file, data); err != nil {
		return nil, err
	}
	var document, second yaml.Node
	parser := yaml.NewDecoder(bytes.NewReader(data))
	if err := parser.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, syntaxError(file, data, err)
	}
	if err := parser.Decode(&second); err == nil && !isEmpty(second.Content[0]) {
		return nil, fmt.Errorf("%s:%d: a second YAML document starts here; keep one to a file", file, second.Line)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, syntaxError(file, data, err)
	}
	return document.Content[0], nil
}

var (
	errorLine    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	bareStar     = regexp.MustCompile(`^[^#"']*(?:[:\-] +|[\[,] *)(\*[^\s,\]}]*)`)
	bareTemplate = regexp.MustCompile(`^[^#"']*(?:\w: +\{\{|\{\w+: +\w+\{\{)`)
	bareBrace    = regexp.MustCompile(`^[^#"']*(\$\{\w+\})`)
)

func syntaxError(file string, data []byte, err error) error {
	at, message := schema.Position{File: file}, err.Error()
	if match := errorLine.FindStringSubmatch(message); match != nil {
		at.Line, _ = strconv.Atoi(match[1])
		message = message[len(match[0]):]
	}
	aboutAlias := strings.Contains(message, "anchor") || strings.Contains(message, "alphabetic")
	here := schema.Position{File: file}
	for line := range strings.SplitSeq(string(data), "\n") {
		here.Line++
		if match := bareStar.FindStringSubmatch(line); match != nil && aboutAlias {
			return fmt.Errorf("%s: YAML reads an unquoted %s as an alias; put it in quotes: %[2]q", here, match[1])
		}
		mayBeInFlow := strings.Contains(message, "expected ','") && here.Line >= at.Line
		if match := bareBrace.FindStringSubmatch(line); match != nil && mayBeInFlow {
			return fmt.Errorf("%s: inside { } or [ ], a value with %s must be in quotes", here, match[1])
		}
		if bareTemplate.MatchString(line) && here.Line >= at.Line {
			return fmt.Errorf("%s: YAML reads an unquoted {{ as a mapping; put the whole value in quotes", here)
		}
		if bareTag.MatchString(line) && here.Line >= at.Line {
			return fmt.Errorf("%s: %s", here, tagAdvice)
		}
		if strings.HasPrefix(line, "```") {
			return fmt.Errorf("%s: remove this Markdown fence", here)
		}
		if strings.HasPrefix(strings.TrimLeft(line, " "), "\t") && here.Line >= at.Line && here.Line <= at.Line+1 {
			return fmt.Errorf("%s: YAML is indented with spaces, not tabs", here)
		}
	}
	return fmt.Errorf("%s: not valid YAML: %s", at, message)
}
