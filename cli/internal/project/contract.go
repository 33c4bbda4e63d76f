package project

import (
	"fmt"
	"slices"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
)

// decide gives an export its layout: the published one where the catalog rules, or else the profiles'.
func (p *Project) decide(e *Export, use Use, named bool) error {
	switch {
	case e.Vanished && use == Fresh:
		e.Changes = []catalog.Change{{Class: catalog.Breaking, Kind: "dropped", From: "the source no longer has it"}}
	case e.Vanished:
		e.fail(e.options.At, "source_changed", fmt.Sprintf("%s is published, but the source no longer has it", e.Name), "publish again to remove it")
	case e.Withheld && use != Fresh:
		finding := failure(schema.Position{}, "new_table", "it is new under a published pattern, and stays out until it is published", "run typejig publish")
		if !named {
			finding.Severity = schema.Warning
		}
		e.Findings = append(e.Findings, finding)
	case e.Published == nil || use == Fresh:
		return p.resolveAnew(e)
	case use == Offline:
		e.result = &profile.Result{Layout: e.Published.Layout}
	case e.sourceErr == nil:
		layout, drift := e.Published.Apply(e.table)
		e.result = &profile.Result{Layout: layout, Findings: slices.Concat(e.table.Findings, drift)}
		p.checkStaleness(e)
	}
	return nil
}

func (p *Project) resolveAnew(e *Export) error {
	if p.absentProfiles != nil {
		return p.absentProfiles
	}
	result, findings, err := p.resolve(e, e.table)
	e.result, e.Findings = result, append(e.Findings, findings...)
	if result != nil && e.Published != nil {
		e.Changes = catalog.Compare(e.Published, e.Entry())
	} else if result != nil {
		e.Changes = []catalog.Change{{Class: catalog.Safe, Kind: "added", To: "it is not published yet"}}
	}
	return err
}

// checkStaleness applies today's profiles to the published source, so that only they can make a difference.
func (p *Project) checkStaleness(e *Export) {
	result, findings, err := p.resolve(e, e.Published.SourceLike(e.table, e.entry.Read.NullValues))
	if err != nil {
		e.warnStale("the profiles cannot be read: " + err.Error())
		return
	}
	findings = slices.DeleteFunc(append(findings, result.Findings...), func(f schema.Finding) bool { // an override may be waiting for a new column
		return f.Code == "unknown_column" && slices.ContainsFunc(e.table.Columns, func(c schema.Column) bool { return c.Name == f.Column })
	})
	if p.absentProfiles != nil || slices.ContainsFunc(findings, func(f schema.Finding) bool { return f.Code == "missing_profile" }) {
		return // they are not at hand
	}
	e.Findings = append(e.Findings, keep(findings, func(f schema.Finding) bool { return f.Code == "required_drop" })...)
	today := e.Entry()
	today.Layout = result.Layout
	if fault := slices.IndexFunc(findings, func(f schema.Finding) bool { return f.Severity == schema.Error }); fault >= 0 {
		e.warnStale("the project could not be published as it is: " + findings[fault].String())
	} else if e.Changes = catalog.Compare(e.Published, today); len(e.Changes) > 0 {
		e.WarnIfStale()
	}
	for _, path := range catalog.Dropped(e.Published.Layout.Columns, result.Layout.Columns, "") {
		finding := failure(schema.Position{}, "would_drop", "it is published, but the profiles or overrides would now drop it", "publish again, or undo that")
		finding.Column = path
		e.Findings = append(e.Findings, finding)
	}
}

// WarnIfStale adds a warning if the export is published, and has changed since.
func (e *Export) WarnIfStale() {
	if e.Published == nil || len(e.Changes) == 0 {
		return
	}
	message := "publishing would now change " + e.Changes[0].String()
	if len(e.Changes) > 1 {
		message += fmt.Sprintf(", and %d more", len(e.Changes)-1)
	}
	e.warnStale(message)
}

func (e *Export) warnStale(reason string) {
	e.Findings = append(e.Findings, schema.Finding{
		Severity: schema.Warning, Code: "stale_catalog", Message: "the catalog is stale: " + reason, Fix: "see typejig diff, and publish again",
	})
}
