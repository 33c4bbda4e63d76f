package export

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// maxRetries counts those in a row that make no part durable. They span about 40 seconds.
const maxRetries = 10

// Job is one export.
type Job struct {
	Input
	// Source names the source, without secrets, so that a resumed run can tell it from another.
	Source   string
	Types    TypeManifest
	Folder   Folder
	Encoding Encoding
	Format   Format
	// PartSize is the size in bytes at which a part ends. Zero means 256 MB.
	PartSize int64
	// Scripts are files to put beside the manifests, by name.
	Scripts map[string]string
	Workers int
	// Resume goes on from a checkpoint, and skips an export that is finished.
	Resume bool
	// Validate reads the parts back, and counts the source's rows, before the export replaces the last.
	Validate bool
	// Progress, if set, is told of rows written, and of fewer when a retry discards some.
	Progress func(rows int64)
	// Warn, if set, is told of retries, and of a source that has changed since its chunks were read.
	Warn func(message string)

	reported *atomic.Int64
}

// Result is a finished export.
type Result struct {
	*Manifest
	// Skipped is set if it was finished already, and Resumed counts the rows that an earlier run wrote.
	Skipped bool
	Resumed int64
}

// Run writes the export, and replaces the folder's previous one only when the new one is whole.
func Run(ctx context.Context, job Job) (result Result, err error) {
	release, err := job.Folder.Lock(ctx)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, release()) }()

	// What has begun to be promoted or cleared is finished, even after Ctrl-C.
	steady := context.WithoutCancel(ctx)
	if err := promote(steady, job.Folder); err != nil {
		return result, err
	}
	if finished := job.finished(ctx); finished != nil {
		return Result{Manifest: finished, Skipped: true}, job.validateFinished(ctx)
	}
	if err := errors.Join(refuseStrangers(ctx, job.Folder), MarkOutdated(ctx, job.Folder)); err != nil {
		return result, err
	}
	progress, err := job.readCheckpoint(ctx)
	if err != nil {
		return result, err
	}
	result.Resumed, job.reported = progress.rows(), new(atomic.Int64)
	if result.Manifest, err = job.stage(ctx, progress); err != nil {
		return result, errors.Join(err, job.rewind(steady, progress))
	}
	return result, promote(steady, job.Folder)
}

// finished returns the manifest of an export that a resumed run need not repeat.
func (job *Job) finished(ctx context.Context) *Manifest {
	if !job.Resume || exists(ctx, job.Folder, outdatedMark) {
		return nil
	}
	if m, err := readManifest(ctx, job.Folder, manifestFile); err == nil && m.Plan == job.fingerprint() {
		return m
	}
	return nil
}

func (job *Job) report(rows int64) {
	job.reported.Add(rows)
	if job.Progress != nil {
		job.Progress(rows)
	}
}

func (job *Job) warn(format string, args ...any) {
	if job.Warn != nil {
		job.Warn(fmt.Sprintf(format, args...))
	}
}

// rewind clears the staging folder of all that a later attempt cannot use.
func (job *Job) rewind(ctx context.Context, progress *checkpoint) error {
	if job.Chunking == nil {
		progress.Parts = nil
	}
	job.report(progress.rows() - job.reported.Load())
	return clearStaging(ctx, job.Folder, progress.rewind())
}

func (job *Job) stage(ctx context.Context, progress *checkpoint) (*Manifest, error) {
	if err := job.writeParts(ctx, progress); err != nil {
		return nil, err
	}
	manifest := job.newManifest(progress)
	if job.Validate {
		if err := job.validateStaged(ctx, manifest); err != nil {
			progress.Parts = nil // none of them can be trusted
			return nil, err
		}
	}
	if err := job.writeSidecars(ctx, manifest); err != nil {
		return nil, err
	}
	if err := refuseStrangers(ctx, job.Folder); err != nil {
		return nil, err
	}
	content, err := marshal(manifest)
	if err != nil {
		return nil, err
	}
	return manifest, replaceFile(ctx, job.Folder, pendingManifest, content)
}

func (job *Job) writeParts(ctx context.Context, progress *checkpoint) error {
	read := job.readSnapshot
	if job.Chunking != nil {
		read = job.readChunks
	}
	delays := &backoff.ExponentialBackOff{InitialInterval: 200 * time.Millisecond, RandomizationFactor: 0.2, Multiplier: 2, MaxInterval: 8 * time.Second}
	for retries := 0; ; retries++ {
		if err := job.rewind(ctx, progress); err != nil {
			return err
		}
		durable := len(progress.Parts)
		err := read(ctx, progress)
		if err == nil && len(progress.Parts) == 0 { // an empty table gives one part
			return job.work(ctx, progress, func(w *worker) error { return w.startPart(ctx) })
		}
		if job.Chunking != nil && len(progress.Parts) > durable {
			retries = 0
			delays.Reset()
		}
		if _, transient := errors.AsType[TransientError](err); !transient || retries == maxRetries || ctx.Err() != nil {
			return err
		}
		delay := delays.NextBackOff()
		job.warn("%v; trying again in %.1fs", err, delay.Seconds())
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (job *Job) newManifest(progress *checkpoint) *Manifest {
	m := &Manifest{
		Version: formatVersion, Name: job.Types.Name, ID: rand.Text(), FinishedAt: time.Now().UTC().Truncate(time.Second),
		Encoding: job.Encoding, Mode: "full", Snapshot: job.Chunking == nil, Plan: progress.Plan,
		Rows: progress.rows(), SchemaFingerprint: job.Layout.Fingerprint(), Misfits: []Misfits{},
	}
	if job.Chunking != nil {
		m.Mode = "chunked"
	}
	slices.SortFunc(progress.Parts, func(a, b durablePart) int { return strings.Compare(a.Path, b.Path) })
	for _, part := range progress.Parts {
		m.Parts = append(m.Parts, part.Part)
		m.addMisfits(part.Misfits)
	}
	return m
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
