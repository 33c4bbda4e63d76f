package editor

import (
	"maps"
	"slices"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// fault is an error of an export, of a profile by itself, or of a file that cannot be read.
type fault struct {
	schema.Finding
	export, profile string
}

// kind is what stays the same of a fault, whatever is edited around it.
func (f fault) kind() fault {
	kind := schema.Finding{Code: f.Code, Column: f.Column, Target: f.Target, Position: schema.Position{File: f.File}}
	if f.isOfReading() {
		kind.Message = f.Message
	}
	return fault{Finding: kind, export: f.export, profile: f.profile}
}

// resembles reports whether two faults of a kind are one. Moving a rule changes the field, and other edits the words.
func (f fault) resembles(other fault) bool {
	return f.Field == other.Field || f.Message == other.Message
}

func (f fault) isOfReading() bool { return f.Code == "" }

func (f fault) Error() string {
	switch {
	case f.export != "":
		return f.export + ": " + f.String()
	case !f.isOfReading():
		return f.String()
	case f.File != "":
		return f.Position.String() + ": " + f.Message
	}
	return f.Message
}

// validate refuses a draft that brings an error. One that was there before does not stop it.
func (w *workspace) validate(d draft, target string) error {
	known := map[fault][]fault{}
	// What could not be read has hidden the faults that are found once it can. The empty name stands for all exports.
	wasUnread := map[string]bool{}
	for _, f := range w.faults(d, nil, target) {
		known[f.kind()] = append(known[f.kind()], f)
		wasUnread[f.profile] = wasUnread[f.profile] || f.isOfReading()
	}
	for _, f := range w.faults(d, d.pending(), target) {
		earlier := known[f.kind()]
		if i := slices.IndexFunc(earlier, f.resembles); i >= 0 {
			known[f.kind()] = slices.Delete(earlier, i, i+1)
		} else if f.isOfReading() || !wasUnread[f.profile] {
			return f
		}
	}
	return nil
}

// faults lists the errors of the draft's profiles and of all exports, if the files had the given content.
func (w *workspace) faults(d draft, files map[string][]byte, target string) (all []fault) {
	note := func(of fault, findings []schema.Finding) {
		for _, of.Finding = range findings {
			if isError(of.Finding) {
				all = append(all, of)
			}
		}
	}
	profiles, err := w.described.Profiles(files)
	if err != nil {
		note(fault{}, yamlfile.Findings(err))
		return all
	}
	for _, name := range slices.Sorted(maps.Keys(d)) {
		if name == projectFile || !d[name].isPending() || profiles.Path(name) == "" {
			continue
		}
		p, err := profiles.Get(name)
		note(fault{profile: name}, yamlfile.Findings(err))
		if err == nil {
			note(fault{profile: name}, p.Findings)
		}
	}
	outcomes, err := w.resolve(files, target)
	note(fault{}, yamlfile.Findings(err))
	for _, o := range outcomes {
		note(fault{export: o.Name}, o.findings)
	}
	return all
}
