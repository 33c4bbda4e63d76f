package catalog

import (
	"fmt"
	"slices"

	"github.com/typejig/typejig/engine/schema"
)

// Review judges a published entry by what today's profiles make of its source, and by their findings.
// A difference only makes the catalog stale, and the entry still rules. But a column that would now be dropped
// or redacted is an error, so that nothing is exported which someone has since decided to hide.
func (e *Entry) Review(today *Entry, todaysFindings []schema.Finding) (changes []Change, findings []schema.Finding) {
	for _, f := range todaysFindings {
		if f.Code == "required_drop" || f.Code == "required_redact" || f.Code == "query_aliases" {
			findings = append(findings, f)
		}
	}
	isError := func(f schema.Finding) bool { return f.Severity == schema.Error }
	if i := slices.IndexFunc(todaysFindings, isError); i >= 0 {
		findings = append(findings, Stale("the project could not be published as it is: "+todaysFindings[i].String()))
	} else if changes = Compare(e, today); len(changes) > 0 {
		findings = append(findings, StaleBy(changes))
	}
	for _, path := range newlyRedacted(e.Layout.Columns, today.Layout.Columns, "") {
		findings = append(findings, schema.Finding{
			Severity: schema.Error, Code: "would_redact", Column: path,
			Message: "it is published, but the profiles or overrides would now redact more of it",
			Fix:     "publish again, or undo that",
		})
	}
	for _, path := range Dropped(e.Layout.SourceColumns(), today.Layout.Columns, "") {
		findings = append(findings, schema.Finding{
			Severity: schema.Error, Code: "would_drop", Column: path,
			Message: "it is published, but the profiles or overrides would now drop it",
			Fix:     "publish again, or undo that",
		})
	}
	return changes, findings
}

// newlyRedacted returns the source paths of the published columns and fields that today's layout hides further.
func newlyRedacted(published, today []schema.Mapping, parent string) (paths []string) {
	for i, place := range matchColumns(today, published) {
		if place < 0 {
			continue
		}
		path := published[i].Source.Name
		if parent != "" {
			path = schema.MemberPath(parent, path)
		}
		was, now := published[i].Conversion, today[place].Conversion
		hidesMore := now.Redact != "" && (now.Redact != was.Redact || now.KeepLast < was.KeepLast)
		// What was published as JSON or text may now be a struct with a redacted field.
		hidesWithin := len(published[i].Members) == 0 && was.Redact == "" && redactsMember(today[place])
		if hidesMore || hidesWithin {
			paths = append(paths, path)
		}
		paths = append(paths, newlyRedacted(published[i].Members, today[place].Members, path)...)
	}
	return paths
}

func redactsMember(m schema.Mapping) bool {
	return slices.ContainsFunc(m.Members, func(member schema.Mapping) bool {
		return member.Conversion.Redact != "" || redactsMember(member)
	})
}

// Stale returns the warning that the catalog no longer says what the project does.
func Stale(reason string) schema.Finding {
	return schema.Finding{
		Severity: schema.Warning, Code: "stale_catalog",
		Message: "the catalog is stale: " + reason, Fix: "see typejig diff, and publish again",
	}
}

// StaleBy is Stale for one or more changes that publishing would make.
func StaleBy(changes []Change) schema.Finding {
	reason := "publishing would now change " + changes[0].String()
	if len(changes) > 1 {
		reason += fmt.Sprintf(", and %d more", len(changes)-1)
	}
	return Stale(reason)
}
