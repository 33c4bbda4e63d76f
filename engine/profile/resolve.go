package profile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
	"github.com/typejig/typejig/internal/yamlfile"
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

	// Name is the export's, by default the table's, and Source that of its source. Names of tables are made from them.
	Name, Source string
	Entry        Entry
	// KeyFingerprint is recorded with the columns that are hashed.
	KeyFingerprint string
	// Dialects are the targets whose limits a rule may ask about. By default they are the built-in ones.
	Dialects *dialect.Library
}

// Entry is what an export says of its whole table. It has the last word.
type Entry struct {
	// TargetTable and TargetSchema are names or templates.
	TargetTable, TargetSchema *string
	Add                       []Addition
	// PrimaryKey replaces the source's, unless it is nil.
	PrimaryKey []string
	// IsQuery is set if the columns are named by a query.
	IsQuery bool
	// At and Field say where the entry is written, for findings.
	At    schema.Position
	Field string
}

func (e Entry) place() yamlfile.Place { return yamlfile.Place{Position: e.At, Field: e.Field} }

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
	// MayHide is set if a profile in scope has a rule that drops or redacts, whether or not it has matched.
	MayHide    bool
	TargetName TargetName

	attached []attachment
	hits     []hit
	trials   []trial
}

// Resolve evaluates the profiles and overrides against the table's columns.
func Resolve(request Request) *Result { return resolve(request, request.subject()) }

func (request Request) subject() subject {
	table := request.Table
	return subject{
		kind: table.Kind, connection: request.Connection, schema: table.Schema, table: table.Name,
		namespace: request.Namespace, paths: request.Paths,
	}
}

type resolver struct {
	Request
	*Result
	// overrides and fed hold, by path, the layers of the overrides and those that repeat the feed's mappings.
	overrides, fed map[string]*layer
	// excused has the paths whose redaction the feed's own override has decided.
	excused   map[string]bool
	additions []addedColumn
	// key has the source names of the primary key's columns.
	key []string
	// paths has every name that an override could use.
	paths map[string]bool
	// costlyRenames have passed a limit, and are not run for further columns.
	costlyRenames []*layer
	// exceeded says of each rule with exceeds, once it has been asked, whether the table is above its limits.
	exceeded map[*rule]bool
}

func newResolver(request Request, subject subject) *resolver {
	result := &Result{Layout: schema.Layout{Source: request.Table}}
	r := &resolver{Request: request, Result: result, paths: map[string]bool{}, exceeded: map[*rule]bool{}}
	own, ownFindings := attach(request.Profiles, false, subject)
	required, requiredFindings := attach(request.Required, true, subject)
	r.attached = slices.Concat(own, required)
	r.Findings = slices.Concat(request.Table.Findings, ownFindings, requiredFindings)
	r.MayHide = slices.ContainsFunc(r.attached, attachment.mayHide)
	return r
}

func resolve(request Request, subject subject) *Result {
	r := newResolver(request, subject)
	r.TargetName = r.nameTarget()
	r.compileOverrides()
	r.tieToFeed()
	r.mergeAdditions()
	r.chooseKey()
	r.resolveColumns()
	r.checkNames(r.Layout.Columns, "")
	r.checkOverridesUsed()
	r.checkAliases(subject)
	if len(r.Layout.SourceColumns()) == 0 {
		const fix = "keep one with drop: false, or leave the table out"
		r.report(yamlfile.Place{}, "").fail("no_columns", "no column is left to export", fix)
	}
	r.Findings = withoutRepeats(r.Findings)
	return r.Result
}

func (r *resolver) resolveColumns() {
	traces := make([]Trace, 0, len(r.Table.Columns)+len(r.additions))
	for _, source := range r.Table.Columns {
		r.notePaths(source, source.Name)
		c := r.newColumn(source, source.Name, 0)
		c.applyRules()
		traces = append(traces, c.finish())
	}
	for _, added := range r.additions {
		traces = append(traces, r.resolveAdded(added))
	}
	r.Layout.Columns = distinctMappings(traces)
	r.mapPrimaryKey()
}

// rehearse returns the layout that some of the profiles give, and reports nothing.
func (r *resolver) rehearse(attached []attachment) schema.Layout {
	rehearsal := *r
	rehearsal.Result = &Result{Layout: schema.Layout{Source: r.Table}, attached: attached}
	rehearsal.paths = map[string]bool{}
	rehearsal.costlyRenames = slices.Clone(r.costlyRenames)
	rehearsal.resolveColumns()
	return rehearsal.Layout
}

func (r *resolver) report(at yamlfile.Place, column string) *faults {
	return &faults{at: at, column: column, findings: &r.Findings}
}

func (r *resolver) compileOverrides() {
	r.overrides = make(map[string]*layer, len(r.Overrides))
	for _, path := range slices.Sorted(maps.Keys(r.Overrides)) {
		override := r.Overrides[path]
		report := r.report(override.place(), path)
		r.checkWaivers(override, report)
		if l := compileLayer(overrideLabel, override.Target, report); !report.failed {
			l.written = append(l.written, override.sqlTypeSetting()...)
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
		if slices.ContainsFunc(r.additions, func(a addedColumn) bool { return a.name == path }) {
			fix = "it is an added column: change it under the entry's add"
		}
		const message = "the override names a column that the source does not have"
		r.report(r.Overrides[path].place(), path).fail("unknown_column", message, fix)
	}
}
