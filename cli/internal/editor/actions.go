package editor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/osfile"
	"github.com/typejig/typejig/internal/yamlfile"
)

// request is the page's edits, and what it shows.
type request struct {
	// Edits are by profile name, or under projectFile.
	Edits   map[string]edits `json:"edits"`
	Profile string           `json:"profile"`
	Export  string           `json:"export"`
	Target  string           `json:"target"`
	Reload  bool             `json:"reload"`
}

type action func(context.Context, *workspace, request) (*page, error)

func preview(ctx context.Context, w *workspace, req request) (*page, error) {
	if err := w.refresh(ctx, req.Reload); err != nil {
		return nil, err
	}
	files, err := w.apply(req.Edits)
	if err != nil {
		return nil, err
	}
	return w.render(req, files)
}

func save(ctx context.Context, w *workspace, req request) (*page, error) {
	if err := w.refresh(ctx, false); err != nil {
		return nil, err
	}
	files, err := w.apply(req.Edits)
	if err != nil {
		return nil, err
	}
	if err := w.validate(files); err != nil {
		return nil, fmt.Errorf("nothing was saved: %w", err)
	}
	// The project file goes last, so that it never names a profile that is not there.
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(path string) bool { return path == w.path })
	if files[w.path] != nil {
		paths = append(paths, w.path)
	}
	for _, path := range paths {
		real, err := filepath.EvalSymlinks(path)
		if err != nil {
			real = path
		}
		if err := osfile.Replace(real, string(files[path])); err != nil {
			return nil, err
		}
	}
	req.Edits, req.Reload = nil, true
	return preview(ctx, w, req)
}

// validate refuses edits that bring an error. One that was there before does not stop them.
func (w *workspace) validate(files map[string][]byte) error {
	type fault struct{ export, code, column string }
	known := map[fault]bool{}
	if before, _, err := w.described.Preview(nil); err == nil {
		for _, e := range before {
			for _, f := range e.Findings {
				known[fault{e.Name, f.Code, f.Column}] = true
			}
		}
	}
	after, profiles, err := w.described.Preview(files)
	if err != nil {
		return err
	}
	for path := range files {
		if name, _ := yamlfile.Name(path); path != w.path {
			p, err := profiles.Get(name)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(p.Findings, isError); i >= 0 {
				return errors.New(p.Findings[i].String())
			}
		}
	}
	for _, e := range after {
		isNew := func(f schema.Finding) bool { return isError(f) && !known[fault{e.Name, f.Code, f.Column}] }
		if i := slices.IndexFunc(e.Findings, isNew); i >= 0 {
			return fmt.Errorf("%s: %s", e.Name, e.Findings[i])
		}
	}
	return nil
}

func isError(f schema.Finding) bool { return f.Severity == schema.Error }

// publish does what the command does, from the saved files and the sources as they are now.
func publish(ctx context.Context, w *workspace, req request) (*page, error) {
	if len(req.Edits) > 0 {
		return nil, errors.New("save or discard the edits first")
	}
	w.close()
	p, err := project.Open(w.options)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	_, err = p.Publish(ctx, project.PublishOptions{MayWrite: func(path string) error {
		if w.writable(path) {
			return nil
		}
		return errors.New("the catalog lies outside the project, so the editor does not write it: run typejig publish")
	}})
	if err != nil {
		return nil, err
	}
	return preview(ctx, w, req)
}
