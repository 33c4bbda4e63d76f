package editor

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/typejig/typejig/internal/osfile"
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
	// Replacing a file needs only the right to write its folder.
	if info, err := os.Stat(real); err == nil && info.Mode()&0o222 == 0 {
		return fmt.Errorf("%s was not saved: it is read-only", f.path)
	}
	if err := osfile.Replace(real, string(f.edited)); err != nil {
		return fmt.Errorf("%s was not saved: %w", f.path, err)
	}
	f.saved, f.isWritten = f.edited, true
	return nil
}
