package project

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/typejig/typejig/engine/catalog"
)

// PublishOptions are the settings of Publish.
type PublishOptions struct {
	// Names chooses some of the exports.
	Names []string
	// MayWrite, if set, is asked about each file before any is written. Its error ends the call.
	MayWrite func(path string) error
	// Safe publishes only the changes that are safe, and leaves out an export that has an error.
	Safe bool
	// Reviewed, if set, is the Fingerprint of the exports as someone has reviewed them. If they are no longer so,
	// nothing is written, and the error is ErrNotAsReviewed.
	Reviewed string
}

// ErrNotAsReviewed says that publishing would write something else than what was reviewed.
var ErrNotAsReviewed = errors.New("nothing was published: the sources, the rules or the catalog have changed " +
	"since these changes were shown")

// Fingerprint stands for what publishing some exports would change, and write. They must be resolved as Fresh.
func Fingerprint(exports []*Export) string {
	sum := sha256.New()
	for _, e := range exports {
		fmt.Fprintf(sum, "%q %q\n", e.Name, e.Changes)
		if !e.Failed() {
			content, _ := e.catalogEntry().Marshal() // publishing would fail on this too
			sum.Write(content)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// Publication is what publishing did to one export's file in the catalog.
type Publication struct {
	Name, Path string
	// Changed is set if the file was written, or Removed because the source no longer has the export.
	Changed, Removed bool
	// Withheld are the changes that Safe has left unpublished. Err is set for an export that it has left out.
	Withheld []catalog.Change
	Err      error
}

// Publish writes the exports' layouts to the catalog, which decides them from then on. If any export has an error,
// it writes nothing, and its error matches ErrFindings. After another error, it returns what it had done by then.
func (p *Project) Publish(ctx context.Context, options PublishOptions) (done []Publication, err error) {
	targets, err := p.Targets()
	if err != nil {
		return nil, err
	}
	exports, err := p.resolveFor(ctx, resolution{
		use: Fresh, names: options.Names, targets: targets, widens: options.Safe,
	})
	if err != nil {
		return nil, err
	}
	p.onEvent(Resolved{Exports: exports})
	if err := firstError(exports...); err != nil && !options.Safe {
		return nil, fmt.Errorf("nothing was published: %w", err)
	}
	if options.Reviewed != "" && options.Reviewed != Fingerprint(exports) {
		return nil, ErrNotAsReviewed
	}
	for _, e := range exports {
		if options.MayWrite == nil || e.Failed() {
			continue
		}
		if err := options.MayWrite(p.catalog.Path(e.catalogEntry())); err != nil {
			return nil, err
		}
	}
	for _, e := range exports {
		publication, err := p.publish(e, options.Safe)
		if err != nil {
			return done, err
		}
		done = append(done, publication)
	}
	return done, nil
}

func (p *Project) publish(e *Export, onlySafe bool) (publication Publication, err error) {
	if e.Failed() {
		return Publication{Name: e.Name, Err: firstError(e)}, nil
	}
	entry, published := e.catalogEntry(), e.selected.published
	publication = Publication{Name: e.Name, Path: p.catalog.Path(entry)}
	switch hasVanished := e.selected.standing == vanished; {
	case hasVanished && onlySafe:
		publication.Withheld = e.Changes
		return publication, nil
	case hasVanished:
		publication.Changed, publication.Removed = true, true
		return publication, p.catalog.Remove(entry)
	case onlySafe && published != nil:
		today := entry
		entry = catalog.SafePart(published, today)
		publication.Withheld = keep(catalog.Compare(entry, today), func(c catalog.Change) bool {
			return c.Class != catalog.Safe
		})
	}
	publication.Changed, err = p.catalog.Save(entry)
	return publication, err
}

// CatalogText returns the export's file in the catalog as it is, and as publishing would leave it. Those can differ
// where Changes has nothing, as in the source's name. The export must be resolved as Fresh, and have no error.
func (e *Export) CatalogText() (before, after string, err error) {
	before, after, err = e.project.catalog.Rewrite(e.catalogEntry())
	if e.selected.standing == vanished {
		after = ""
	}
	return before, after, err
}

// catalogEntry returns what publishing an export without errors would write, or remove.
func (e *Export) catalogEntry() *catalog.Entry {
	if e.selected.standing == vanished {
		return e.selected.published
	}
	return e.planned.catalogEntry()
}
