package schema

import (
	"fmt"
	"slices"
)

// Severity says whether a finding stops an export.
type Severity string

// The severities.
const (
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Position is a place in a user's file.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Finding is one thing that validation noticed.
type Finding struct {
	Severity Severity `json:"severity"`
	// Code is stable between releases; messages are not.
	Code string `json:"code"`
	// Column is the source name of the column concerned, if there is one.
	Column  string `json:"column,omitempty"`
	Target  string `json:"target,omitempty"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	Position
	// Field is the path of the key at fault within File, if one is known. It is a JSON Pointer such as
	// /rules/2/target/mask. A single value that stands for a list counts as its item 0.
	Field string `json:"field,omitempty"`
}

func (f Finding) String() string {
	text := fmt.Sprintf("%s [%s]", f.Severity, f.Code)
	if f.File != "" {
		text += " " + f.Position.String() + ":"
	}
	if f.Target != "" {
		text += " " + f.Target + ":"
	}
	if f.Column != "" {
		text += fmt.Sprintf(" column %q:", f.Column)
	}
	text += " " + f.Message
	if f.Fix != "" {
		text += "; " + f.Fix
	}
	return text
}

// HasErrors reports whether any finding is an error.
func HasErrors(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error })
}
