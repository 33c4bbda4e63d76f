package project

import (
	"context"
	"fmt"

	"github.com/typejig/typejig/engine/catalog"
)

// PublishOptions are the settings of Publish.
type PublishOptions struct {
	// Names chooses some of the exports.
	Names []string
	// MayWrite, if set, is asked about each file before any is written. Its error ends the call.
	MayWrite func(path string) error
}

// Publication is what publishing did to one export's file in the catalog.
type Publication struct {
	Name, Path string
	// Changed is set if the file was written, or Removed because the source no longer has the export.
	Changed, Removed bool
}

// Publish writes the exports' layouts to the catalog, which decides them from then on. If any export has an error,
// it writes nothing, and its error matches ErrFindings. After another error, it returns what it had done by then.
func (p *Project) Publish(ctx context.Context, options PublishOptions) (done []Publication, err error) {
	exports, err := p.Resolve(ctx, Fresh, options.Names...)
	if err != nil {
		return nil, err
	}
	p.onEvent(Resolved{Exports: exports})
	if err := firstError(exports...); err != nil {
		return nil, fmt.Errorf("nothing was published: %w", err)
	}
	for _, e := range exports {
		if options.MayWrite == nil {
			break
		}
		if err := options.MayWrite(p.catalog.Path(e.catalogEntry())); err != nil {
			return nil, err
		}
	}
	for _, e := range exports {
		entry := e.catalogEntry()
		publication := Publication{Name: e.Name, Path: p.catalog.Path(entry), Changed: true}
		if publication.Removed = e.selected.standing == vanished; publication.Removed {
			err = p.catalog.Remove(entry)
		} else {
			publication.Changed, err = p.catalog.Save(entry)
		}
		if err != nil {
			return done, err
		}
		done = append(done, publication)
	}
	return done, nil
}

// catalogEntry returns what publishing an export without errors would write, or remove.
func (e *Export) catalogEntry() *catalog.Entry {
	if e.selected.standing == vanished {
		return e.selected.published
	}
	return e.planned.catalogEntry()
}
