package export

import (
	"context"
	"encoding/json"

	"github.com/typejig/typejig/engine/schema"
)

// fileMemory is what a chain knows of the files that it has exported.
type fileMemory struct {
	Version int `json:"version"`
	// Files are by their stored names, as they were when they were last seen.
	Files map[string]seenFile `json:"files"`
	// Contents are by their SHA-256.
	Contents map[string]seenContent `json:"contents"`
	Runs     int                    `json:"runs"`
	// The rest is the source, as it was described.
	Kind       schema.SourceKind `json:"kind"`
	Delimiter  string            `json:"delimiter,omitempty"`
	NullValues []string          `json:"null_values,omitempty"`
	Columns    []seenColumn      `json:"columns"`
}

type seenFile struct {
	FileInfo
	SHA256 string `json:"sha256"`
}

// seenContent is the bytes of a file whose rows have been exported.
type seenContent struct {
	// Name is the stored name under which they came.
	Name      string    `json:"name"`
	Size      int64     `json:"size"`
	Stretches []stretch `json:"stretches"`
	// Unfinished is zero unless the content may end inside a row.
	Unfinished unfinishedRow `json:"unfinished,omitzero"`
	// HasGrown is set once a longer content has taken its place.
	HasGrown bool `json:"has_grown,omitempty"`
}

func (c seenContent) hasRows() bool { return c.Stretches[len(c.Stretches)-1].Through > 0 }

// stretch is the lines of a file that one run has exported: those after the last stretch, and up to a line.
type stretch struct {
	Run     int   `json:"run"`
	Through int64 `json:"through"`
}

// unfinishedRow is the last row that was set aside and that more lines could continue. It starts on a line that has
// been exported, so it would hide those lines if it were not watched.
type unfinishedRow struct {
	Line int64 `json:"line"`
	Size int   `json:"size"`
}

func (r unfinishedRow) startsOn(line int64) bool { return r.Line > 0 && r.Line == line }

// seenColumn has nothing that was taken from a value, such as the keys of JSON or the text of a warning.
type seenColumn struct {
	Name       string            `json:"name"`
	Type       schema.Type       `json:"type"`
	Nullable   bool              `json:"nullable"`
	Comment    string            `json:"comment,omitempty"`
	Fidelity   schema.Fidelity   `json:"fidelity,omitempty"`
	Native     string            `json:"native"`
	Form       schema.Form       `json:"form,omitempty"`
	Spelling   schema.Conversion `json:"spelling,omitzero"`
	Origin     []string          `json:"origin,omitempty"`
	NumberText bool              `json:"number_text,omitempty"`
}

// readFileMemory returns no manifest for a folder that holds no incremental export of files.
func readFileMemory(ctx context.Context, folder Folder) (base *Manifest, memory fileMemory, err error) {
	stored, err := Peek(ctx, folder)
	if err != nil || stored.Chain == nil || stored.Chain.Cursor != "" {
		return nil, memory, ignoreAbsence(err)
	}
	content, err := readMemory(ctx, folder, stored.Chain)
	if err != nil {
		return nil, memory, err
	}
	err = json.Unmarshal(content, &memory)
	return stored.Manifest, memory, err
}

func (m fileMemory) has(sha256 string) bool {
	_, isKnown := m.Contents[sha256]
	return isKnown
}

func (m fileMemory) table() schema.Table {
	table := schema.Table{Kind: m.Kind, Delimiter: m.Delimiter, NullValues: m.NullValues}
	for _, c := range m.Columns {
		table.Columns = append(table.Columns, schema.Column{
			Name: c.Name, Type: c.Type, Nullable: c.Nullable, Comment: c.Comment, Fidelity: c.Fidelity,
			Native: c.Native, Form: c.Form, Spelling: c.Spelling, Origin: c.Origin, NumberText: c.NumberText,
		})
	}
	return table
}

func (m *fileMemory) setTable(table schema.Table) {
	m.Kind, m.Delimiter, m.NullValues, m.Columns = table.Kind, table.Delimiter, table.NullValues, nil
	for _, c := range table.Columns {
		m.Columns = append(m.Columns, seenColumn{
			Name: c.Name, Type: c.Type, Nullable: c.Nullable, Comment: c.Comment, Fidelity: c.Fidelity,
			Native: c.Native, Form: c.Form, Spelling: c.Spelling, Origin: c.Origin, NumberText: c.NumberText,
		})
	}
}
