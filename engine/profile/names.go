package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// shortestNameLimit is the most bytes of a name that every target takes.
const shortestNameLimit = 63

// distinctMappings returns the mappings of some columns that stand together. Those that ask for it get names of
// their own.
func distinctMappings(traces []Trace) (mappings []schema.Mapping) {
	traces = slices.DeleteFunc(traces, func(t Trace) bool { return t.Mapping == nil })
	uses := make(map[string]int, len(traces))
	for _, t := range traces {
		uses[strings.ToLower(t.Mapping.Name)]++
	}
	mappings = slices.Grow(mappings, len(traces))
	for _, t := range traces {
		m, asker := t.Mapping, t.by["distinct"]
		if asker != nil && *asker.target.Distinct && uses[strings.ToLower(m.Name)] > 1 {
			m.Name = withSuffix(m.Name, sandbox.HashSuffix(m.Source.Name))
		}
		mappings = append(mappings, *m)
	}
	return mappings
}

// withSuffix cuts a long name to make room, so that it still fits wherever it did.
func withSuffix(name, suffix string) string {
	if len(name)+len(suffix) <= shortestNameLimit {
		return name + suffix
	}
	characters := []rune(name)
	return string(characters[:len(characters)-len(suffix)]) + suffix
}

// checkNames reports effective names that are equal, ignoring case.
func (r *resolver) checkNames(mappings []schema.Mapping, parent string) {
	taken := make(map[string]string, len(mappings))
	for _, m := range mappings {
		path := m.Source.Name
		if parent != "" {
			path = schema.MemberPath(parent, path)
		}
		folded := strings.ToLower(m.Name)
		if other, clash := taken[folded]; clash {
			message := fmt.Sprintf("%q and %q would both be named %q, ignoring case", other, path, m.Name)
			at := r.placeOf("rename", path, other)
			r.report(at, path).fail("duplicate_name", message, "rename or drop one of them")
		}
		taken[folded] = path
		r.checkNames(m.Members, path)
	}
}

// placeOf returns where an attribute was set for the first of the columns that has it.
func (r *resolver) placeOf(key string, paths ...string) yamlfile.Place {
	for _, path := range paths {
		i := slices.IndexFunc(r.Traces, func(t Trace) bool { return t.Path == path })
		if l := r.Traces[i].by[key]; l != nil {
			return l.at.Under(key)
		}
	}
	return yamlfile.Place{}
}
