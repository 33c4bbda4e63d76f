package export

import (
	"context"
	"fmt"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

func (job *Job) validateStaged(ctx context.Context, manifest *Manifest) error {
	parts := &Finished{Folder: job.Folder, Manifest: manifest, Types: &job.Types, format: job.Format}
	for _, part := range manifest.Parts {
		part.Path = staged(part.Path)
		if err := parts.validatePart(ctx, part); err != nil {
			return err
		}
	}
	if job.Chunking == nil {
		return nil // the snapshot was counted as it was read
	}
	var count int64
	err := job.eachChunk(ctx, func(chunk Scan) error {
		rows, err := job.Reader.(Database).Count(ctx, chunk)
		count += rows
		return err
	})
	if err != nil {
		job.warn("the source's rows could not be counted: %v", err)
	} else if count != manifest.Rows {
		job.warn("the export has %d rows, and the source now has %d: chunks are not one snapshot", manifest.Rows, count)
	}
	return nil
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
