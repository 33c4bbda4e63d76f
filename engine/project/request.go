package project

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/internal/yamlfile"
)

// An entry's accept can silence this warning, and those about its cursor.
const acceptableWarning = "query_aliases"

var cursorWarnings = []string{"cursor_index", "cursor_lookback", "cursor_null", "cursor_privilege", "cursor_sequence"}

// request gathers the export's profiles and overrides, for a table yet to be set. The faults are the project file's.
func (d *decision) request() (request profile.Request, faults findings, err error) {
	own := d.options.Profiles
	if own == nil && d.entry.Feed == "" {
		own = d.file.DefaultProfiles
	}
	request = profile.Request{
		Overrides: maps.Clone(d.options.Columns), Policy: d.rules.policy,
		Connection: d.connection, Namespace: d.options.Namespace,
		Name: d.plainName(), Source: d.sourceName(), Entry: d.ownSettings(&faults), Dialects: d.targets.dialects,
	}
	key, _ := d.redactKey() // checkRedactKey says if it is missed
	request.KeyFingerprint = key.Fingerprint()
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
			at := yamlfile.Place{Position: override.At, Field: override.Field}
			faults.failAt(at.Under("sql_type"), "bad_setting", "sql_type: "+err.Error(), "")
		}
		request.Overrides[column] = override
	}
	return request, faults, nil
}

func (d *decision) ownSettings(faults *findings) profile.Entry {
	o := d.options
	own := profile.Entry{
		TargetSchema: o.TargetSchema, Add: o.Add, PrimaryKey: o.PrimaryKey, IsQuery: d.entry.Query != "",
		At: o.At, Field: o.Field,
	}
	if o.TargetTable != "" {
		own.TargetTable = &o.TargetTable
	}
	for _, code := range o.Accept {
		if code != acceptableWarning && !slices.Contains(cursorWarnings, code) {
			message := fmt.Sprintf("an entry can accept only %s and the warnings about its cursor, not %q",
				acceptableWarning, code)
			const fix = "accept a column's warning in its override, under columns"
			faults.failAt(o.place().Under("accept"), "bad_setting", message, fix)
		}
	}
	return own
}

func (p *Project) attach(names []yamlfile.Text, faults *findings) (profiles []*profile.Profile, err error) {
	for _, name := range names {
		if _, isFile := yamlfile.Name(name.Value); isFile && name.File != "" {
			name.Value = p.resolvePath(name.Value)
		}
		switch attached, err := p.rules.profiles.Get(name.Value); {
		case errors.Is(err, profile.ErrNotFound):
			faults.failAt(name.Place, "missing_profile", err.Error(), "")
		case err != nil:
			return nil, err
		default:
			profiles = append(profiles, attached)
		}
	}
	return profiles, nil
}
