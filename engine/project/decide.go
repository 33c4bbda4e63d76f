package project

import (
	"fmt"
	"slices"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/internal/carry"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
)

// resolved is the third stage of an export: the profiles or the catalog have decided its layout.
type resolved struct {
	*selected
	options exportOptions
	result  *profile.Result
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
	// ruled is as in Export.
	ruled *profile.Result
}

// decide gives an export its layout: the published one where the catalog rules, or else the profiles'.
// It returns nil if there can be none.
func (d *decision) decide(wanted resolution) (*resolved, error) {
	switch use := wanted.use; {
	case d.standing == vanished && use == Fresh:
		d.changes = []catalog.Change{{Class: catalog.Breaking, Kind: "dropped", From: "the source no longer has it"}}
	case d.standing == vanished:
		message := fmt.Sprintf("%s is published, but the source no longer has it", d.name)
		d.findings.fail(d.options.At, "source_changed", message, "publish again to remove it")
	case d.standing == withheld && use != Fresh:
		d.withhold(len(wanted.names) > 0)
	case d.published == nil || use == Fresh:
		return d.byProfiles()
	case use == Offline:
		return d.byCatalog(&profile.Result{Layout: d.published.Layout}), nil
	case d.source != nil:
		layout, drift := d.published.Apply(d.source.table)
		d.reviewCatalog(wanted.isReview)
		mayHide := d.ruled != nil && d.ruled.MayHide
		for i, m := range layout.Columns {
			layout.Columns[i].MayHoldHidden = m.MayHoldHidden || (mayHide && m.IsParsed())
		}
		found := slices.Concat(d.source.table.Findings, drift)
		return d.byCatalog(&profile.Result{Layout: layout, Findings: found, MayHide: mayHide}), nil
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
	result.TargetName = profile.TargetName{Schema: d.published.TargetSchema, Table: d.published.TargetTable}
	return d.withLayout(result)
}

func (d *decision) withLayout(result *profile.Result) *resolved {
	if layout := &result.Layout; layout.Constraints == nil && d.source != nil && !schema.HasErrors(result.Findings) {
		layout.Constraints = carry.Constraints(d.source.table.Constraints, *layout)
	}
	return &resolved{selected: d.selected, options: d.options, result: result}
}

// applyProfiles is profile.Resolve, without the warnings that the entry accepts.
func (d *decision) applyProfiles(request profile.Request) *profile.Result {
	d.ruled = profile.Resolve(request)
	d.ruled.Findings = slices.DeleteFunc(d.ruled.Findings, func(f schema.Finding) bool {
		return f.Code == acceptableWarning && slices.Contains(d.options.Accept, f.Code)
	})
	return d.ruled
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
	r := d.withLayout(d.applyProfiles(request))
	if d.published != nil {
		d.changes = catalog.Compare(d.published, r.catalogEntry())
	} else {
		d.changes = []catalog.Change{{Class: catalog.Safe, Kind: "added", To: "it is not published yet"}}
	}
	return r, nil
}

// reviewCatalog applies today's profiles to the published source, so that only they can make a difference.
// Their faults make the catalog stale, and in a review they are errors.
func (d *decision) reviewCatalog(isReview bool) {
	request, faults, err := d.request()
	switch {
	case err != nil && isReview:
		d.findings.fail(schema.Position{}, "bad_profile", err.Error(), "")
		return
	case err != nil:
		d.findings.add(catalog.Stale("the profiles cannot be read: " + err.Error()))
		return
	}
	request.Table = d.published.SourceLike(d.source.table, d.readOptionsOf(d.entry).NullValues)
	result := d.applyProfiles(request)
	isMissing := func(f schema.Finding) bool { return f.Code == "missing_profile" }
	faults = slices.DeleteFunc(append(faults, result.Findings...), d.awaitsNewColumn)
	if missing := keep(faults, isMissing); d.rules.absent != nil || len(missing) > 0 {
		// A published export may run where its profiles are not at hand.
		if isReview && d.rules.absent == nil && !d.lacksOwnProfiles() {
			d.findings.add(missing...)
		}
		return
	}
	d.checkSourceOfTable(request, result.TargetName)
	today := d.withLayout(result).catalogEntry()
	today.Layout.Constraints = nil // a new index is for diff to show, and makes no catalog stale
	changes, findings := d.published.Review(today, faults)
	d.changes = changes
	if errs := keep(faults, isError); isReview && len(errs) > 0 {
		isNews := func(f schema.Finding) bool { return f.Code != "stale_catalog" && !slices.Contains(errs, f) }
		findings = append(errs, keep(findings, isNews)...)
	} else if isReview {
		findings = append(findings, keep(faults, func(f schema.Finding) bool { return f.Code == "requirement" })...)
	}
	d.findings.add(findings...)
}

// checkSourceOfTable keeps one source's rows out of a published table that is named after another.
// Otherwise a source that has a new name is taken to be the same.
func (d *decision) checkSourceOfTable(request profile.Request, today profile.TargetName) {
	published := qualify(d.published.TargetSchema, d.published.TargetTable)
	if d.published.From == d.entry.from() || qualify(today.Schema, today.Table) == published {
		return
	}
	request.Source += "_"
	if isNamedAfterSource := profile.NameTarget(request) != today; isNamedAfterSource {
		message := fmt.Sprintf("it was published from %s, and would fill %s with the rows of %s",
			d.published.From, published, d.entry.from())
		d.findings.fail(d.options.At, "source_changed", message, "publish again")
	}
}

// lacksOwnProfiles reports whether the project has been put somewhere without any of its profile files.
func (p *Project) lacksOwnProfiles() bool {
	library := p.rules.profiles
	return !slices.ContainsFunc(library.Names(), func(name string) bool { return library.Path(name) != "" })
}

// awaitsNewColumn reports whether a finding is about an override of a column that is new, and not yet published.
func (d *decision) awaitsNewColumn(f schema.Finding) bool {
	isInSource := slices.ContainsFunc(d.source.table.Columns, func(c schema.Column) bool { return c.Name == f.Column })
	return f.Code == "unknown_column" && isInSource
}

// catalogEntry returns what publishing the export would write.
func (r *resolved) catalogEntry() *catalog.Entry {
	return &catalog.Entry{
		Name: r.name, OwnName: r.ownName, Namespace: r.options.Namespace, From: r.entry.from(),
		TargetTable: r.result.TargetName.Table, TargetSchema: r.result.TargetName.Schema,
		View: r.relation.View, Qualified: r.relation.Name != "" && !r.relation.Unqualified, Layout: r.result.Layout,
	}
}
