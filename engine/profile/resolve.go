package profile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
)

// Request is a table, and what is to be applied to it.
type Request struct {
	Table schema.Table
	// Profiles apply in order, then Required, then Overrides.
	Profiles, Required []*Profile
	// Overrides are keyed by source name, or by a path such as "contacts[].email".
	Overrides map[string]Override
	Policy    Policy
	// Feed, if set, decides the columns that it knows, in place of the profiles.
	Feed *Feed

	// Connection, Namespace and Paths are for the profiles' scopes.
	Connection, Namespace string
	Paths                 []string
}

// Policy says whether lossy and unsupported columns are errors.
type Policy struct {
	FailLossy        bool
	AllowUnsupported bool
}

// Result is an effective layout. It may be used only if no finding is an error.
type Result struct {
	Layout   schema.Layout
	Findings []schema.Finding
	// Traces explain each source column and nested field, dropped ones included.
	Traces []Trace
	// MayHide is set if a profile in scope has a rule that drops, whether or not it has matched.
	MayHide bool

	usage usage
}

// Resolve evaluates the profiles and overrides against the table's columns.
func Resolve(request Request) *Result {
	table := request.Table
	return resolve(request, subject{
		kind: table.Kind, connection: request.Connection, schema: table.Schema, table: table.Name,
		namespace: request.Namespace, paths: request.Paths,
	})
}

type resolver struct {
	Request
	*Result
	attached []attachment
	// overrides and fed hold, by path, the layers of the overrides and those that repeat the feed's mappings.
	overrides, fed map[string]*layer
	// paths has every name that an override could use.
	paths map[string]bool
	// costlyRenames have passed a limit, and are not run for further columns.
	costlyRenames []*layer
}

func resolve(request Request, subject subject) *Result {
	result := &Result{Layout: schema.Layout{Source: request.Table}}
	r := resolver{Request: request, Result: result, paths: map[string]bool{}}
	own, ownFindings := attach(request.Profiles, false, subject)
	required, requiredFindings := attach(request.Required, true, subject)
	r.attached = slices.Concat(own, required)
	r.Findings = slices.Concat(request.Table.Findings, ownFindings, requiredFindings)
	r.MayHide = slices.ContainsFunc(r.attached, attachment.mayHide)
	r.compileOverrides()
	r.tieToFeed()
	for _, source := range request.Table.Columns {
		r.notePaths(source, source.Name)
		c := r.newColumn(source, source.Name, slices.Contains(request.Table.PrimaryKey, source.Name))
		c.applyRules()
		if mapping, kept := c.finish(); kept {
			r.Layout.Columns = append(r.Layout.Columns, mapping)
		}
	}
	r.checkNames(r.Layout.Columns, "")
	r.checkOverridesUsed()
	r.mapPrimaryKey()
	if len(r.Layout.Columns) == 0 {
		const fix = "keep one with drop: false, or leave the table out"
		r.report(schema.Position{}, "").fail("no_columns", "no column is left to export", fix)
	}
	r.Findings = withoutRepeats(r.Findings)
	return r.Result
}

func (r *resolver) report(at schema.Position, column string) *faults {
	return &faults{at: at, column: column, findings: &r.Findings}
}

func (r *resolver) compileOverrides() {
	r.overrides = make(map[string]*layer, len(r.Overrides))
	for _, path := range slices.Sorted(maps.Keys(r.Overrides)) {
		override := r.Overrides[path]
		report := r.report(override.At, path)
		if l := compileLayer(overrideLabel, override.Target, report); !report.failed {
			r.overrides[path] = l
		}
	}
}

func (r *resolver) notePaths(c schema.Column, path string) {
	r.paths[path] = true
	for _, member := range c.Members() {
		r.notePaths(member, schema.MemberPath(path, member.Name))
	}
}

func (r *resolver) checkOverridesUsed() {
	for _, path := range slices.Sorted(maps.Keys(r.Overrides)) {
		if r.paths[path] {
			continue
		}
		fix := suggest.Hint(path, slices.Sorted(maps.Keys(r.paths)))
		if i := slices.IndexFunc(r.Layout.Columns, func(m schema.Mapping) bool { return m.Name == path }); i >= 0 {
			fix = fmt.Sprintf("overrides go by source name: write %q", r.Layout.Columns[i].Source.Name)
		}
		const message = "the override names a column that the source does not have"
		r.report(r.Overrides[path].At, path).fail("unknown_column", message, fix)
	}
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
func (r *resolver) placeOf(key string, paths ...string) schema.Position {
	for _, path := range paths {
		i := slices.IndexFunc(r.Traces, func(t Trace) bool { return t.Path == path })
		if l := r.Traces[i].by[key]; l != nil {
			return l.at
		}
	}
	return schema.Position{}
}

func (r *resolver) mapPrimaryKey() {
	for _, name := range r.Table.PrimaryKey {
		i := slices.IndexFunc(r.Layout.Columns, func(m schema.Mapping) bool { return m.Source.Name == name })
		if i < 0 {
			r.Layout.PrimaryKey = nil // part of a key is no key
			return
		}
		r.Layout.PrimaryKey = append(r.Layout.PrimaryKey, r.Layout.Columns[i].Name)
	}
}

func withoutRepeats(findings []schema.Finding) []schema.Finding {
	seen := make(map[schema.Finding]bool, len(findings))
	return slices.DeleteFunc(findings, func(f schema.Finding) bool {
		repeated := seen[f]
		seen[f] = true
		return repeated
	})
}
