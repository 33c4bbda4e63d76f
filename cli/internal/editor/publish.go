package editor

import (
	"context"
	"errors"

	"github.com/typejig/typejig/engine/project"
)

// publish does what the command does, from the saved files and the sources as they are now.
func publish(ctx context.Context, w *workspace, req request) (*page, error) {
	if len(req.Edits) > 0 {
		return nil, errors.New("save or discard the edits first")
	}
	w.close() // so that the next reply shows what publishing has seen, even if this one is a refusal
	p, err := project.Open(w.options)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	mayWrite := func(path string) error {
		if w.writable(path) {
			return nil
		}
		return errors.New("the catalog lies outside the project, so the editor does not write it: run typejig publish")
	}
	if _, err = p.Publish(ctx, project.PublishOptions{MayWrite: mayWrite, Reviewed: req.Reviewed}); err != nil {
		return nil, err
	}
	return preview(ctx, w, req)
}
