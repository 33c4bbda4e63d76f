package editor

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/osfile"
	"github.com/typejig/typejig/internal/yamlfile"
)

func save(ctx context.Context, w *workspace, req request) (*page, error) {
	d, err := w.draftOf(ctx, req)
	if err != nil {
		return nil, err
	}
	if err := w.validate(d, req.Target); err != nil {
		return nil, fmt.Errorf("nothing was saved: %w", err)
	}
	var unfit error // why the remaining files cannot do without one that has failed
	for _, file := range d.inWritingOrder() {
		if unfit != nil {
			file.trouble = fmt.Errorf("%s was not saved: %w", file.path, unfit)
			continue
		}
		if file.trouble = file.write(); file.trouble == nil {
			continue
		}
		if !req.ByFile {
			return nil, file.trouble
		}
		unfit = w.validate(d, req.Target)
	}
	saved, err := w.renderAfresh(ctx, req, d)
	if err != nil { // the page must learn what was written, whatever has gone wrong since
		return &page{Fault: err.Error(), Files: w.viewFiles(d)}, nil
	}
	return saved, nil
}

func (w *workspace) renderAfresh(ctx context.Context, req request, d draft) (*page, error) {
	if err := w.refresh(ctx, true); err != nil {
		return nil, err
	}
	return w.render(req, d)
}

// inWritingOrder puts new profiles first and the project file last, so that no file names one that is not there.
func (d draft) inWritingOrder() []*draftFile {
	var created, changed, last []*draftFile
	for _, name := range slices.Sorted(maps.Keys(d)) {
		switch file := d[name]; {
		case !file.isPending():
		case name == projectFile:
			last = append(last, file)
		case file.saved == nil:
			created = append(created, file)
		default:
			changed = append(changed, file)
		}
	}
	return slices.Concat(created, changed, last)
}

func (f *draftFile) write() (err error) {
	// Validation takes a while in a large project.
	if f.saved, err = readAsOf(f.path, versionOf(f.saved)); err != nil {
		return err
	}
	real, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		real = f.path
	}
	if err := osfile.Replace(real, string(f.edited)); err != nil {
		return fmt.Errorf("%s was not saved: %w", f.path, err)
	}
	f.saved, f.isWritten = f.edited, true
	return nil
}

// fault is an error of an export, of a profile by itself, or of a file that cannot be read.
type fault struct {
	schema.Finding
	export, profile string
}

// kind leaves out the place and the words, which change when a rule moves.
func (f fault) kind() fault {
	kind := schema.Finding{Code: f.Code, Column: f.Column, Target: f.Target, Position: schema.Position{File: f.File}}
	if f.isOfReading() {
		kind.Message = f.Message
	}
	return fault{Finding: kind, export: f.export, profile: f.profile}
}

func (f fault) isOfReading() bool { return f.Code == "" }

func (f fault) Error() string {
	switch {
	case f.export != "":
		return f.export + ": " + f.Finding.String()
	case !f.isOfReading():
		return f.Finding.String()
	case f.File != "":
		return f.Position.String() + ": " + f.Message
	}
	return f.Message
}

// validate refuses a draft that brings an error. One that was there before does not stop it.
func (w *workspace) validate(d draft, target string) error {
	before := w.faults(d, nil, target)
	// A file that could not be read has hidden the faults that are found once it can.
	wasBlind := slices.ContainsFunc(before, fault.isOfReading)
	known := map[fault]int{}
	for _, f := range before {
		known[f.kind()]++
	}
	for _, f := range w.faults(d, d.pending(), target) {
		known[f.kind()]--
		if known[f.kind()] < 0 && (f.isOfReading() || !wasBlind) {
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
