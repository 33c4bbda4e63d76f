package export

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/typejig/typejig/engine/schema"
)

const formatVersion = 1

// The files of an export's folder.
const (
	manifestFile     = "manifest.json"
	typeManifestFile = "type_manifest.json"
	// DataFolder holds the parts, and nothing else.
	DataFolder = "data"
)

// Manifest describes a complete export. It is written last.
type Manifest struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	// ID differs for every run.
	ID         string    `json:"id"`
	FinishedAt time.Time `json:"finished_at"`
	Encoding
	// Mode is "full" or "chunked". Snapshot is set if the rows are those of one moment.
	Mode     string `json:"mode"`
	Snapshot bool   `json:"snapshot"`
	// Plan is a hash of the source, query, layout and conversions.
	Plan              string    `json:"plan"`
	Rows              int64     `json:"rows"`
	Parts             []Part    `json:"parts"`
	SchemaFingerprint string    `json:"schema_fingerprint"`
	Misfits           []Misfits `json:"misfits"`
	// Files are the export's other files, such as its load scripts.
	Files []string `json:"files"`
}

// Encoding says how parts are written.
type Encoding struct {
	FileFormat  string `json:"file_format"`
	Compression string `json:"compression"`
	// SpreadsheetSafe puts an apostrophe before CSV text that looks like a formula.
	SpreadsheetSafe bool `json:"spreadsheet_safe,omitempty"`
}

// Extension returns how the name of a part ends.
func (e Encoding) Extension() string {
	if e.FileFormat == "csv" && e.Compression == "gzip" {
		return ".csv.gz"
	}
	return "." + e.FileFormat
}

// Part is one data file.
type Part struct {
	Path   string `json:"path"`
	Rows   int64  `json:"rows"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// Misfits counts the values of one column that on_misfit changed.
type Misfits struct {
	Column   string              `json:"column"`
	OnMisfit schema.MisfitPolicy `json:"on_misfit"`
	Count    int64               `json:"count"`
	// Samples are the first few. They hold users' data, so no file keeps them.
	Samples []Sample `json:"-"`
}

// Sample is one misfit, and where to find it.
type Sample struct {
	// Row is the row's key, or its place in a file.
	Row    string `json:"row"`
	Value  string `json:"value"`
	Reason string `json:"reason"`
}

// paths lists every file that the manifest records.
func (m *Manifest) paths() []string {
	paths := slices.Clone(m.Files)
	for _, part := range m.Parts {
		paths = append(paths, part.Path)
	}
	return paths
}

func readManifest(ctx context.Context, folder Folder, file string) (*Manifest, error) {
	var m Manifest
	if err := readJSON(ctx, folder, file, &m); err != nil {
		return nil, err
	}
	for _, recorded := range m.paths() {
		if !isExportPath(recorded) {
			return nil, fmt.Errorf("%s/%s is damaged: it lists %q, which is not a file of an export", folder, file, recorded)
		}
	}
	return &m, nil
}

func isExportPath(file string) bool {
	return fs.ValidPath(file) && (path.Dir(file) == "." || path.Dir(file) == DataFolder)
}

func (m *Manifest) addMisfits(tallies []Misfits) {
	for _, tally := range tallies {
		i := slices.IndexFunc(m.Misfits, func(known Misfits) bool { return known.Column == tally.Column })
		if i < 0 {
			m.Misfits = append(m.Misfits, tally)
			continue
		}
		total := &m.Misfits[i]
		total.Count, total.Samples = total.Count+tally.Count, append(total.Samples, tally.Samples...)
		total.Samples = total.Samples[:min(len(total.Samples), samplesPerColumn)]
	}
}
