package yamledit

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/typejig/typejig/internal/yamlfile"
)

// Step is a key of a mapping, or an index in a list. In JSON it is a string or a number.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// Key is the step to a mapping's value.
func Key(key string) Step { return Step{Key: key} }

// Index is the step to a list's item.
func Index(index int) Step { return Step{Index: index, IsIndex: true} }

func (s Step) String() string {
	if s.IsIndex {
		return strconv.Itoa(s.Index)
	}
	return s.Key
}

// MarshalJSON writes a number or a string.
func (s Step) MarshalJSON() ([]byte, error) {
	if s.IsIndex {
		return json.Marshal(s.Index)
	}
	return json.Marshal(s.Key)
}

// UnmarshalJSON reads a number or a string.
func (s *Step) UnmarshalJSON(data []byte) error {
	if s.IsIndex = data[0] != '"'; s.IsIndex {
		return json.Unmarshal(data, &s.Index)
	}
	return json.Unmarshal(data, &s.Key)
}

// Path leads from the top of a file to a value.
type Path []Step

func (p Path) with(steps ...Step) Path { return slices.Concat(p, steps) }

// WithKeys returns a new path that leads further.
func (p Path) WithKeys(keys ...string) Path {
	for _, key := range keys {
		p = p.with(Key(key))
	}
	return p
}

// Pointer spells the path as a finding's field does.
func (p Path) Pointer() string {
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = step.String()
	}
	return yamlfile.Pointer(steps...)
}

func (p Path) parent() Path { return p[:len(p)-1] }

func (p Path) last() Step { return p[len(p)-1] }

// leadsTo reports whether other is p, or lies below it.
func (p Path) leadsTo(other Path) bool {
	return len(p) <= len(other) && slices.Equal(p, other[:len(p)])
}
