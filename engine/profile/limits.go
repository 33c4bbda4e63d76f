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
	// maxLimitRules bounds the rules with exceeds, each of which resolves the table once more.
	maxLimitRules = 10
)

// checkSize refuses a profile that is too large to compile. An alias counts each time that it is used.
func (f *file) checkSize() error {
	s := f.Scope
	size := patternsSize(slices.Concat(s.Path, s.Connection, s.Schema, s.Table, s.Namespace))
	if size > maxCompiledSize {
		return tooLargeAt(s.At.Position)
	}
	limitRules := 0
	for _, r := range f.Rules {
		size += r.size()
		if size > maxCompiledSize {
			return tooLargeAt(r.At.Position)
		}
		limitRules += min(len(r.Match.Exceeds), 1)
		if limitRules > maxLimitRules {
			return fmt.Errorf("%s: a profile may have %d rules with exceeds; join some", r.At, maxLimitRules)
		}
	}
	for _, r := range f.Require {
		size += r.Match.size() + sandbox.ConditionSize(r.Assert)
		if size > maxCompiledSize {
			return tooLargeAt(r.At.Position)
		}
	}
	return nil
}

func (m match) size() int {
	return patternsSize(slices.Concat(m.Type, m.Native, m.Name)) + sandbox.ConditionSize(m.When)
}

func (r ruleFile) size() int {
	size := r.Match.size()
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
