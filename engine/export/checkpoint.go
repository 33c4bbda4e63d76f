package export

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/typejig/typejig/engine/schema"
)

const checkpointFile = stagingFolder + "/checkpoint.json"

// checkpoint is what a run has made durable. A chunked run keeps it in the staging folder.
type checkpoint struct {
	Version int           `json:"version"`
	Plan    string        `json:"plan"`
	Parts   []durablePart `json:"parts"`
	// Chunks are in key order, each starting where the last one ends.
	Chunks []*chunk `json:"chunks"`

	mu sync.Mutex
	// started has the parts that are durable or being written.
	started map[string]bool
}

type durablePart struct {
	Part
	Misfits []Misfits `json:"misfits"`
}

type chunk struct {
	Range
	// Part holds the chunk's rows. It is empty until that part is durable.
	Part string `json:"part,omitempty"`
}

// fingerprint covers all that decides an export's rows and values.
func (job *Job) fingerprint() string {
	type column struct {
		Source, Native, Name, Type string
		Nullable                   bool
		Conversion                 schema.Conversion
		Members                    []column
	}
	var describe func([]schema.Mapping) []column
	describe = func(mappings []schema.Mapping) (columns []column) {
		for _, m := range mappings {
			columns = append(columns, column{m.Source.Name, m.Source.Native, m.Name, m.Type.String(), m.Nullable, m.Conversion, describe(m.Members)})
		}
		return columns
	}
	var key []string
	if job.Chunking != nil {
		for _, c := range job.Chunking.Key {
			key = append(key, c.Name, c.Native)
		}
	}
	source := job.Layout.Source
	plan, _ := json.Marshal([]any{job.Source, source.Schema, source.Name, job.Query, job.Where, job.Encoding, key, describe(job.Layout.Columns)})
	return fmt.Sprintf("%x", sha256.Sum256(plan))
}

// readCheckpoint returns an empty checkpoint if there is none to resume.
func (job *Job) readCheckpoint(ctx context.Context) (*checkpoint, error) {
	plan := job.fingerprint()
	c := &checkpoint{Version: formatVersion, Plan: plan}
	if !job.Resume {
		return c, nil
	}
	if err := readJSON(ctx, job.Folder, checkpointFile, c); errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return nil, err
	}
	if c.Plan != plan {
		return nil, errors.New("cannot resume: the source, query, key, layout or conversions have changed since the checkpoint; restore them, or export without --resume")
	}
	for _, part := range c.Parts {
		if !isExportPath(part.Path) || slices.Contains(c.Chunks, nil) {
			return nil, fmt.Errorf("%s/%s is damaged: export without --resume", job.Folder, checkpointFile)
		}
		if err := verifyPart(ctx, job.Folder, staged(part.Path), part.Part); err != nil {
			return nil, fmt.Errorf("cannot resume: %w, without --resume", err)
		}
	}
	return c, nil
}

// rewind forgets the parts that are not durable, and returns the staged files to keep.
func (c *checkpoint) rewind() (keep map[string]bool) {
	keep, c.started = map[string]bool{checkpointFile: len(c.Parts) > 0}, map[string]bool{}
	for _, part := range c.Parts {
		keep[staged(part.Path)], c.started[part.Path] = true, true
	}
	return keep
}

func (c *checkpoint) rows() (rows int64) {
	for _, part := range c.Parts {
		rows += part.Rows
	}
	return rows
}

// startPart returns the lowest name that is free.
func (c *checkpoint) startPart(extension string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for number := 0; ; number++ {
		if path := fmt.Sprintf("%s/part-%05d%s", DataFolder, number, extension); !c.started[path] {
			c.started[path] = true
			return path
		}
	}
}

func (c *checkpoint) addChunk(keys Range) *chunk {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Chunks = append(c.Chunks, &chunk{Range: keys})
	return c.Chunks[len(c.Chunks)-1]
}

// addPart records a durable part, and saves the checkpoint if the part holds chunks.
func (c *checkpoint) addPart(ctx context.Context, folder Folder, part durablePart, chunks []*chunk) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Parts = append(c.Parts, part)
	if len(chunks) == 0 {
		return nil
	}
	for _, done := range chunks {
		done.Part = part.Path
	}
	joined := c.Chunks[:1]
	for _, next := range c.Chunks[1:] {
		if last := joined[len(joined)-1]; next.Part != "" && next.Part == last.Part {
			last.Through = next.Through
		} else {
			joined = append(joined, next)
		}
	}
	c.Chunks = joined
	content, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return replaceFile(ctx, folder, checkpointFile, content)
}
