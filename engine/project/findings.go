package project

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// ErrFindings matches the error of work that was not done because an export has an error among its findings.
var ErrFindings = errors.New("an export has errors")

// findingError is an export's first error.
type findingError struct {
	name string
	schema.Finding
}

func (e findingError) Error() string { return e.name + ": " + e.String() }

func (findingError) Is(target error) bool { return target == ErrFindings }

// firstError returns nil if none of the exports has failed.
func firstError(exports ...*Export) error {
	for _, e := range exports {
		if i := slices.IndexFunc(e.Findings, isError); i >= 0 {
			return findingError{name: e.Name, Finding: e.Findings[i]}
		}
	}
	return nil
}

func isError(f schema.Finding) bool { return f.Severity == schema.Error }

// findings gathers what one stage has to say of an export.
type findings []schema.Finding

func (all *findings) add(more ...schema.Finding) { *all = append(*all, more...) }

func (all *findings) fail(at schema.Position, code, message, fix string) {
	all.add(failure(at, code, message, fix))
}

// failAt is fail for a place whose field is known.
func (all *findings) failAt(at yamlfile.Place, code, message, fix string) {
	finding := failure(at.Position, code, message, fix)
	finding.Field = at.Field
	all.add(finding)
}

func (all *findings) badSetting(at schema.Position, fix, format string, args ...any) {
	all.fail(at, "bad_setting", fmt.Sprintf(format, args...), fix)
}

func failure(at schema.Position, code, message, fix string) schema.Finding {
	return schema.Finding{Severity: schema.Error, Code: code, Message: message, Fix: fix, Position: at}
}

// claim is an export's hold on a name that no other may have.
type claim struct {
	name  string
	entry *entry
	fail  func(schema.Finding)
}

// checkCollisions fails the exports whose names of one sort are equal, ignoring case.
func checkCollisions(claims []claim, sort, fix string) {
	first := map[string]claim{}
	for _, c := range claims {
		other, taken := first[strings.ToLower(c.name)]
		if !taken {
			first[strings.ToLower(c.name)] = c
			continue
		}
		message := fmt.Sprintf("the %ss %q and %q are the same, ignoring case", sort, other.name, c.name)
		finding := failure(c.entry.Options.At, "duplicate_export", message, fix)
		other.fail(finding)
		c.fail(finding)
	}
}
