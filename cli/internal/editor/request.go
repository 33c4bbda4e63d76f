package editor

import (
	"context"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
)

// projectFile is the key of the project's own file among the profiles' names.
const projectFile = ""

// request is the page's draft, and what it shows.
type request struct {
	// Edits are by profile name, or under projectFile.
	Edits map[string]edits `json:"edits"`
	// ByFile has a file's trouble reported with that file, while the others go on. Otherwise it fails the request.
	ByFile bool `json:"by_file"`
	// Reload has the sources described again.
	Reload bool `json:"reload"`

	Profile string       `json:"profile"`
	Export  string       `json:"export"`
	Target  string       `json:"target"`
	Columns *columnQuery `json:"columns"`
	// Catalog asks for the fingerprint of what publishing would do, and Reviewed hands it back to publish.
	Catalog  bool   `json:"catalog"`
	Reviewed string `json:"reviewed"`
}

// edits are a page's unsaved changes to one file.
type edits struct {
	// Version is the file's when the page read it, and empty for a new file.
	Version string `json:"version"`
	// From is the text that a new profile starts as, if it is a copy.
	From string          `json:"from"`
	Ops  []yamledit.Edit `json:"ops"`
}

type action func(context.Context, *workspace, request) (*page, error)

func preview(ctx context.Context, w *workspace, req request) (*page, error) {
	d, err := w.draftOf(ctx, req)
	if err != nil {
		return nil, err
	}
	return w.render(req, d)
}
