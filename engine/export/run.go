package export

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/typejig/typejig/engine/vector"
)

// defaultPartSize suits loaders that read a part on each worker.
const defaultPartSize = 256_000_000

// Job is one export.
type Job struct {
	Input
	Types    TypeManifest
	Folder   Folder
	Encoding Encoding
	Format   Format
	// PartSize is the size in bytes at which a part ends. Zero means 256 MB.
	PartSize int64
	// Scripts are files to put beside the manifests, by name.
	Scripts map[string]string
}

// Run writes the export, and replaces the folder's previous one only when the new one is whole.
func Run(ctx context.Context, job Job) (manifest *Manifest, err error) {
	release, err := job.Folder.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, release()) }()

	// What has begun to be promoted or cleared is finished, even after Ctrl-C.
	steady := context.WithoutCancel(ctx)
	if err := promote(steady, job.Folder); err != nil {
		return nil, err
	}
	if err := errors.Join(refuseStrangers(ctx, job.Folder), clearStaging(steady, job.Folder)); err != nil {
		return nil, err
	}
	if manifest, err = job.stage(ctx); err != nil {
		return nil, errors.Join(err, clearStaging(steady, job.Folder))
	}
	return manifest, promote(steady, job.Folder)
}

func (job *Job) stage(ctx context.Context) (*Manifest, error) {
	manifest := &Manifest{
		Version: formatVersion, Name: job.Types.Name, ID: rand.Text(), Encoding: job.Encoding,
		SchemaFingerprint: job.Layout.Fingerprint(),
	}
	if err := job.writeParts(ctx, manifest); err != nil {
		return nil, err
	}
	if err := job.writeSidecars(ctx, manifest); err != nil {
		return nil, err
	}
	if err := refuseStrangers(ctx, job.Folder); err != nil {
		return nil, err
	}
	manifest.FinishedAt = time.Now().UTC().Truncate(time.Second)
	content, err := marshal(manifest)
	if err != nil {
		return nil, err
	}
	return manifest, replaceFile(ctx, job.Folder, pendingManifest, content)
}

func (job *Job) writeParts(ctx context.Context, manifest *Manifest) error {
	mapper, err := newMapper(job.Input)
	if err != nil {
		return err
	}
	part, err := createPart(ctx, job, 0)
	if err != nil {
		return err
	}
	finish := func() error {
		finished, err := part.finish()
		manifest.Parts, part = append(manifest.Parts, finished), nil
		return err
	}
	err = mapper.stream(ctx, func(batch []*vector.Vector) (err error) {
		if part.Rows > 0 && part.Bytes >= cmp.Or(job.PartSize, defaultPartSize) {
			if err := finish(); err != nil {
				return err
			}
			if part, err = createPart(ctx, job, len(manifest.Parts)); err != nil {
				return err
			}
		}
		return part.append(batch)
	})
	if err != nil {
		if part != nil {
			part.abandon()
		}
		return err
	}
	manifest.Rows, manifest.Misfits = mapper.rows, mapper.counted()
	return finish()
}

func (job *Job) writeSidecars(ctx context.Context, manifest *Manifest) error {
	job.Types.Version = formatVersion
	types, err := marshal(job.Types)
	if err != nil {
		return err
	}
	files := map[string]string{typeManifestFile: string(types)}
	maps.Copy(files, job.Scripts)
	manifest.Files = slices.Sorted(maps.Keys(files))
	for _, name := range manifest.Files {
		if err := writeFile(ctx, job.Folder, staged(name), []byte(files[name])); err != nil {
			return err
		}
	}
	return nil
}
