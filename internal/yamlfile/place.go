package yamlfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// Place is where a value stands in a file.
type Place struct {
	schema.Position
	// Field is the value's path, as in schema.Finding. It is empty for what no file has.
	Field string
}

// Under returns the place of a key below p. The line stays that of p.
func (p Place) Under(keys ...string) Place {
	if p.Field != "" {
		p.Field += Pointer(keys...)
	}
	return p
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the JSON Pointer of a path of keys and list indexes.
func Pointer(steps ...string) string {
	var pointer strings.Builder
	for _, step := range steps {
		pointer.WriteString("/" + pointerEscapes.Replace(step))
	}
	return pointer.String()
}

// fault is an unknown key or an ill-shaped value.
type fault struct {
	Place
	message string
}

func (f fault) Error() string { return fmt.Sprintf("%s: %s", f.Position, f.message) }

// Findings returns each part of an error as a finding. What Decode has refused has its place.
func Findings(err error) (findings []schema.Finding) {
	if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined {
		for _, part := range joined.Unwrap() {
			findings = append(findings, Findings(part)...)
		}
		return findings
	}
	if f, isPlaced := errors.AsType[fault](err); isPlaced {
		return []schema.Finding{{Severity: schema.Error, Message: f.message, Position: f.Position, Field: f.Field}}
	}
	if err != nil {
		return []schema.Finding{{Severity: schema.Error, Message: err.Error()}}
	}
	return nil
}
