package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// resolved is the third stage of an export: the profiles or the catalog have decided its layout.
type resolved struct {
	*selected
	options exportOptions
	result  *profile.Result
	// targetTable is the table's name in a target.
	targetTable string
}

// decision is the making of one export's layout. It may end with findings alone.
type decision struct {
	*Project
	*selected
	// source is nil if the export has not been described.
	source  *described
	options exportOptions

	findings findings
	changes  []catalog.Change
	// mayHide is as in profile.Result, for today's profiles of a published export.
	mayHide bool
}

// decide gives an export its layout: the published one where the catalog rules, or else the profiles'.
// It returns nil if there can be none. Named says that the export was asked for by its name.
func (d *decision) decide(use Use, named bool) (*resolved, error) {
	switch {
	case d.standing == vanished && use == Fresh:
		d.changes = []catalog.Change{{Class: catalog.Breaking, Kind: "dropped", From: "the source no longer has it"}}
	case d.standing == vanished:
		message := fmt.Sprintf("%s is published, but the source no longer has it", d.name)
		d.findings.fail(d.options.At, "source_changed", message, "publish again to remove it")
	case d.standing == withheld && use != Fresh:
		d.withhold(named)
	case d.published == nil || use == Fresh:
		return d.byProfiles()
	case use == Offline:
		return d.byCatalog(&profile.Result{Layout: d.published.Layout}), nil
	case d.source != nil:
		layout, drift := d.published.Apply(d.source.table)
		d.reviewCatalog()
		found := slices.Concat(d.source.table.Findings, drift)
		return d.byCatalog(&profile.Result{Layout: layout, Findings: found, MayHide: d.mayHide}), nil
	}
	return nil, nil
}

func (d *decision) withhold(named bool) {
	finding := schema.Finding{
		Severity: schema.Warning, Code: "new_table", Fix: "run typejig publish",
		Message: "it is new under a published pattern, and stays out until it is published",
	}
	if named {
		finding.Severity = schema.Error
	}
	d.findings.add(finding)
}

func (d *decision) byCatalog(result *profile.Result) *resolved {
	return &resolved{selected: d.selected, options: d.options, result: result, targetTable: d.published.TargetTable}
}

func (d *decision) withLayout(result *profile.Result) *resolved {
	targetTable := cmp.Or(d.options.TargetTable, d.name)
	return &resolved{selected: d.selected, options: d.options, result: result, targetTable: targetTable}
}

// byProfiles also reports the faults of the project file for an export whose source has failed.
func (d *decision) byProfiles() (*resolved, error) {
	if d.rules.absent != nil {
		return nil, d.rules.absent
	}
	request, faults, err := d.request()
	d.findings.add(faults...)
	if err != nil || d.source == nil {
		return nil, err
	}
	request.Table = d.source.table
	r := d.withLayout(profile.Resolve(request))
	if d.published != nil {
		d.changes = catalog.Compare(d.published, r.catalogEntry())
	} else {
		d.changes = []catalog.Change{{Class: catalog.Safe, Kind: "added", To: "it is not published yet"}}
	}
	return r, nil
}

// reviewCatalog applies today's profiles to the published source, so that only they can make a difference.
func (d *decision) reviewCatalog() {
	request, faults, err := d.request()
	if err != nil {
		d.findings.add(catalog.Stale("the profiles cannot be read: " + err.Error()))
		return
	}
	request.Table = d.published.SourceLike(d.source.table, d.readOptionsOf(d.entry).NullValues)
	result := profile.Resolve(request)
	d.mayHide = result.MayHide
	faults = slices.DeleteFunc(append(faults, result.Findings...), d.awaitsNewColumn)
	lacksProfile := slices.ContainsFunc(faults, func(f schema.Finding) bool { return f.Code == "missing_profile" })
	if d.rules.absent != nil || lacksProfile {
		return // a published export may run where its profiles are not at hand
	}
	changes, findings := d.published.Review(d.withLayout(result).catalogEntry(), faults)
	d.changes = changes
	d.findings.add(findings...)
}

// awaitsNewColumn reports whether a finding is about an override of a column that is new, and not yet published.
func (d *decision) awaitsNewColumn(f schema.Finding) bool {
	isInSource := slices.ContainsFunc(d.source.table.Columns, func(c schema.Column) bool { return c.Name == f.Column })
	return f.Code == "unknown_column" && isInSource
}

// request gathers the export's profiles and overrides, for a table yet to be set. The faults are the project file's.
func (d *decision) request() (request profile.Request, faults findings, err error) {
	own := d.options.Profiles
	if own == nil && d.entry.Feed == "" {
		own = d.file.DefaultProfiles
	}
	request = profile.Request{
		Overrides: maps.Clone(d.options.Columns), Policy: d.rules.policy,
		Connection: d.connection, Namespace: d.options.Namespace,
	}
	if request.Profiles, err = d.attach(own, &faults); err != nil {
		return request, nil, err
	}
	if request.Required, err = d.attach(d.file.RequiredProfiles, &faults); err != nil {
		return request, nil, err
	}
	if d.entry.Feed != "" {
		if request.Feed, err = d.feed(d.entry.Feed, d.options.Namespace); err != nil {
			faults.fail(d.options.At, "missing_feed", err.Error(), "")
		}
	}
	for _, path := range d.paths {
		request.Paths = append(request.Paths, d.relativePath(path))
	}
	for _, column := range slices.Sorted(maps.Keys(request.Overrides)) {
		override := request.Overrides[column]
		if override.SQLType, err = byTarget(d.targets.dialects, override.SQLType); err != nil {
			faults.badSetting(override.At, "", "sql_type: %v", err)
		}
		request.Overrides[column] = override
	}
	return request, faults, nil
}

func (p *Project) attach(names []yamlfile.Text, faults *findings) (profiles []*profile.Profile, err error) {
	for _, name := range names {
		if _, isFile := yamlfile.Name(name.Value); isFile && name.File != "" {
			name.Value = p.resolvePath(name.Value)
		}
		switch attached, err := p.rules.profiles.Get(name.Value); {
		case errors.Is(err, profile.ErrNotFound):
			faults.fail(name.Position, "missing_profile", err.Error(), "")
		case err != nil:
			return nil, err
		default:
			profiles = append(profiles, attached)
		}
	}
	return profiles, nil
}

// catalogEntry returns what publishing the export would write.
func (r *resolved) catalogEntry() *catalog.Entry {
	return &catalog.Entry{
		Name: r.name, Namespace: r.options.Namespace, TargetTable: r.targetTable, From: r.entry.from(),
		View: r.relation.View, Qualified: r.relation.Name != "" && !r.relation.Unqualified, Layout: r.result.Layout,
	}
}
