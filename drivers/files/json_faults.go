package files

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/typejig/typejig/drivers/files/internal/json"
)

// reason completes a sentence about a bad row.
func (j *jsonFile) reason(row json.BadRow) string {
	switch row.Fault {
	case json.NotUTF8:
		return notValid(j.in)
	case json.NotObject:
		return "is not a JSON object"
	case json.RepeatsKey:
		return fmt.Sprintf("has the key %q twice", row.Detail)
	}
	return "is not valid JSON: " + row.Detail
}

// refuse returns the error for a bad row, with the settings that would get past it.
func (j *jsonFile) refuse(row json.BadRow) error {
	switch row.Fault {
	case json.NotUTF8:
		return j.in.Faultf("line %d %s: %s; %s", row.Line, j.reason(row), nameEncoding, orQuarantine)
	case json.NotObject:
		return j.in.Faultf(`line %d: a row must be a JSON object, such as {"id": 1}; %s`, row.Line, orQuarantine)
	case json.RepeatsKey:
		return j.in.Faultf("line %d: the key %q stands twice in the row, and a column holds one value; %s",
			row.Line, row.Detail, orQuarantine)
	}
	return j.in.Faultf("line %d %s; %s", row.Line, j.reason(row), orQuarantine)
}

// locate gives its line, and any advice, to a fault that no row can be set aside for.
func (j *jsonFile) locate(err error) error {
	at, isAtLine := errors.AsType[json.LineError](err)
	_, isSyntax := errors.AsType[json.SyntaxError](err)
	switch {
	case !isAtLine:
		return err
	case isSyntax:
		return j.in.Faultf("line %d is not valid JSON: %w", at.Line, err)
	case errors.Is(err, json.ErrNoRecords):
		return j.in.Faultf("line %d: %w: write read.records as the keys that lead to the rows, such as data.items",
			at.Line, err)
	case at.Records != "":
		return j.in.Faultf("line %d: %w; %s", at.Line, err, recordsAdvice(at.Records))
	}
	return j.in.Faultf("line %d: %w", at.Line, err)
}

// plainPath needs no quotes in YAML.
var plainPath = regexp.MustCompile(`^\w[\w.-]*$`)

func recordsAdvice(path string) string {
	if !plainPath.MatchString(path) {
		path = strconv.Quote(path)
	}
	return fmt.Sprintf("if the rows are the objects of its array, set read: {records: %s}", path)
}
