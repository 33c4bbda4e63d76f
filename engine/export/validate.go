package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// validateStaged reads the parts back. Unconfirmed is as in Result.
func (job *Job) validateStaged(ctx context.Context, manifest *Manifest) (unconfirmed bool, err error) {
	parts := &Finished{Folder: job.Folder, Manifest: manifest, Types: &job.Types, format: job.Format}
	for _, part := range manifest.Parts {
		part.Path = staged(part.Path)
		if err := parts.validatePart(ctx, part); err != nil {
			return false, err
		}
	}
	if job.Chunking == nil {
		return false, nil // the snapshot was counted as it was read
	}
	read := manifest.rowsRead()
	whole, idle, err := job.recount(ctx, read)
	switch {
	case errors.Is(err, ErrSourceChanged) || ctx.Err() != nil:
		return false, cmp.Or(ctx.Err(), err)
	case err != nil:
		job.warn("the source's rows could not be counted: %v", err)
	case whole == read:
		return false, nil
	case idle:
		return false, fmt.Errorf("the table has %d rows, but chunks by (%s) find only %d: the key has NULLs, "+
			"or its index is damaged; use mode: full", whole, strings.Join(job.Chunking.Names(), ", "), read)
	default:
		job.warn("the export has %d rows, and the source now has %d: chunks are not one snapshot", read, whole)
	}
	return true, nil
}

// recountRounds is how often the counts must repeat before writers are ruled out as the cause of a difference.
const recountRounds = 3

// recount counts the whole table in one query, which assumes nothing about the key. If that is not what was
// exported, idle says that nobody is writing to the table, and that it is the chunks which miss rows.
func (job *Job) recount(ctx context.Context, exported int64) (whole int64, idle bool, err error) {
	db := job.Reader.(Database) // its chunks have been read
	if whole, err = db.Count(ctx, job.scan()); err != nil || whole == exported {
		return whole, false, err
	}
	for range recountRounds {
		var inChunks int64
		err := job.eachChunk(ctx, func(chunk Scan) error {
			rows, err := db.Count(ctx, chunk)
			inChunks += rows
			return err
		})
		if err != nil || inChunks != exported {
			return whole, false, err
		}
		if again, err := db.Count(ctx, job.scan()); err != nil || again != whole {
			return again, false, err
		}
	}
	return whole, true, nil
}

func (job *Job) validateFinished(ctx context.Context) error {
	if !job.Validate {
		return nil
	}
	f, err := Open(ctx, job.Folder, map[string]Format{job.Encoding.FileFormat: job.Format})
	if err != nil {
		return err
	}
	err = checkData(ctx, f.Folder, f.Manifest)
	for i := 0; err == nil && i < len(f.Manifest.Parts); i++ {
		err = f.validatePart(ctx, f.Manifest.Parts[i])
	}
	return err
}

// validatePart checks a part's checksum and schema, and decodes and counts its rows.
func (f *Finished) validatePart(ctx context.Context, part Part) error {
	if err := verifyPart(ctx, f.Folder, part.Path, part); err != nil {
		return err
	}
	if f.format.Describe != nil {
		file, err := f.Folder.Open(ctx, part.Path)
		if err != nil {
			return err
		}
		defer file.Close()
		columns, _, err := f.format.Describe(file)
		if err != nil {
			return fmt.Errorf("%s/%s: %w", f.Folder, part.Path, err)
		}
		var stored schema.Layout
		for _, c := range columns {
			stored.Columns = append(stored.Columns, schema.Unchanged(c))
		}
		if stored.Fingerprint() != f.Manifest.SchemaFingerprint {
			return fmt.Errorf("%s/%s does not have the manifest's schema: export again", f.Folder, part.Path)
		}
	}
	return f.streamPart(ctx, part, func([]*vector.Vector) error { return nil })
}
