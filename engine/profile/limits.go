package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/pattern"
)

const (
	// maxCompiledSize bounds what one file compiles, in bytes of source or instructions of regular expressions.
	maxCompiledSize = 500_000
	// trialSize stands for the trial rendering that each template gets.
	trialSize = 100
)

// checkSize refuses a profile that is too large to compile. An alias counts each time that it is used.
func (f *file) checkSize() error {
	s := f.Scope
	size := patternsSize(slices.Concat(s.Path, s.Connection, s.Schema, s.Table, s.Namespace))
	if size > maxCompiledSize {
		return tooLargeAt(s.At)
	}
	for _, r := range f.Rules {
		size += r.size()
		if size > maxCompiledSize {
			return tooLargeAt(r.At)
		}
	}
	return nil
}

func (r ruleFile) size() int {
	size := patternsSize(slices.Concat(r.Match.Type, r.Match.Native, r.Match.Name))
	size += sandbox.ConditionSize(r.Match.When)
	if rename := r.Target.Rename; rename != nil && strings.Contains(*rename, "{{") {
		size += len(*rename) + trialSize
	}
	return size
}

// patternsSize stops counting soon after the limit.
func patternsSize(patterns []string) (size int) {
	for i := 0; i < len(patterns) && size <= maxCompiledSize; i++ {
		size += pattern.Size(patterns[i])
	}
	return size
}

func tooLargeAt(at schema.Position) error {
	return fmt.Errorf("%s: the profile's regular expressions, conditions and templates "+
		"pass the total size of %d here; use globs or fewer rules, or split the profile", at, maxCompiledSize)
}
