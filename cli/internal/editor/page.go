package editor

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// page is the answer to every request.
type page struct {
	// File, Version, Defaults and Required are the project file's.
	File     string         `json:"file"`
	Version  string         `json:"version"`
	Defaults yamledit.Value `json:"defaults"`
	Required yamledit.Value `json:"required"`
	// Files has the project file, the open profile and every edited one.
	Files map[string]*fileView `json:"files"`

	// Schema describes a profile, and EntrySchema the keys of an entry that the page shows.
	Schema      *yamlfile.Schema `json:"schema"`
	EntrySchema *yamlfile.Schema `json:"entry_schema"`
	Profiles    []string         `json:"profiles"`
	Builtin     []string         `json:"builtin"`
	Targets     []string         `json:"targets"`
	Target      string           `json:"target"`
	Exports     []exportItem     `json:"exports"`

	// These are nil or empty unless the request names them, and they exist.
	Profile     *profileView `json:"profile"`
	Export      *exportView  `json:"export"`
	Columns     *columnList  `json:"columns"`
	Fingerprint string       `json:"fingerprint"`

	// Fault says why the edits cannot be resolved at all, and Faults where. The rest is then of the saved files.
	Fault  string           `json:"fault"`
	Faults []schema.Finding `json:"faults"`
}

type exportItem struct {
	Name string `json:"name"`
	// Severity is the worst of its findings, those of the shown target among them.
	Severity  schema.Severity `json:"severity"`
	Published bool            `json:"published"`
	Unlisted  bool            `json:"unlisted"`
	// Refused is set if the shown target cannot take it.
	Refused bool `json:"refused"`
	// Blocker is the first error that keeps it from being published.
	Blocker string   `json:"blocker"`
	Changes []change `json:"changes"`
	// Columns are what publishing a new export would write. They come only with the fingerprint.
	Columns []string `json:"columns,omitempty"`
	// Diff is what publishing would change in a published export's file. It too comes only with the fingerprint.
	Diff string `json:"diff,omitempty"`
}

type change struct {
	Class string `json:"class"`
	Text  string `json:"text"`
}

func (w *workspace) render(req request, d draft) (*page, error) {
	p := &page{
		File: filepath.Base(w.path), Files: w.viewFiles(d),
		Schema: yamlfile.Schemas["profile"](), EntrySchema: entrySchema(),
		Targets: w.dialects.Names(), Target: w.shownTarget(req.Target),
	}
	for _, name := range []string{projectFile, req.Profile} {
		if saved := w.viewSaved(name); p.Files[name] == nil && saved != nil {
			p.Files[name] = saved
		}
	}
	own := yamledit.Mapping(p.Files[projectFile].current())
	p.Version, p.Defaults, p.Required = p.Files[projectFile].Version, own["default_profiles"], own["required_profiles"]
	p.Profiles, p.Builtin = w.profileNames(d)

	outcomes, err := w.resolve(d.pending(), p.Target)
	if err != nil { // the page still needs its lists, to fix the edit
		p.Fault, p.Faults = err.Error(), yamlfile.Findings(err)
		outcomes, _ = w.resolve(nil, p.Target)
	}
	for _, o := range outcomes {
		p.Exports = append(p.Exports, itemOf(o, req.Catalog))
		if p.Export == nil && (o.Name == req.Export || req.Export == "") {
			p.Export = viewExport(o, p.Files[projectFile])
		}
	}
	if req.Profile != "" && p.Files[req.Profile] != nil {
		if p.Profile, err = w.viewProfile(req.Profile, p.Files[req.Profile], d, outcomes); err != nil {
			return nil, err
		}
	}
	if req.Columns != nil {
		p.Columns = req.Columns.run(outcomes)
	}
	if req.Catalog {
		p.Fingerprint = project.Fingerprint(exportsOf(outcomes))
	}
	return p, nil
}

func entrySchema() *yamlfile.Schema {
	entry := yamlfile.Schemas["project"]().Properties["exports"].Items
	maps.DeleteFunc(entry.Properties, func(key string, _ *yamlfile.Schema) bool {
		return !slices.Contains(entryKeys, key)
	})
	return entry
}

func (w *workspace) shownTarget(asked string) string {
	if own, _ := w.project.Targets(); len(own) > 0 { // refresh has had them
		return cmp.Or(asked, own[0].Name)
	}
	return cmp.Or(asked, "duckdb")
}

func (w *workspace) profileNames(d draft) (all, builtin []string) {
	all = w.profiles.Names()
	builtin = slices.DeleteFunc(slices.Clone(all), func(name string) bool { return w.profiles.Path(name) != "" })
	for _, name := range slices.Sorted(maps.Keys(d)) {
		if name != projectFile && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all, builtin
}

func itemOf(o outcome, forReview bool) exportItem {
	item := exportItem{
		Name: o.Name, Published: o.Published, Unlisted: o.Unlisted, Refused: o.plan != nil && len(o.plan.Findings) > 0,
	}
	if schema.HasErrors(o.findings) {
		item.Severity = schema.Error
	} else if len(o.findings) > 0 {
		item.Severity = schema.Warning
	}
	if i := slices.IndexFunc(o.Findings, isError); i >= 0 {
		item.Blocker = o.Findings[i].String()
	}
	for _, c := range o.Changes {
		item.Changes = append(item.Changes, change{Class: string(c.Class), Text: c.String()})
	}
	if forReview && o.Published && !o.Failed() {
		before, after, _ := o.CatalogText() // publishing would report this
		item.Diff = string(diff.Diff("published", []byte(before), "now", []byte(after)))
	}
	if forReview && !o.Published {
		for _, m := range o.Layout.Columns {
			item.Columns = append(item.Columns, m.Name+" "+m.Type.String())
		}
	}
	return item
}
