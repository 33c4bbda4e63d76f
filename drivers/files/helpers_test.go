package files

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/drivertest"
	"github.com/typejig/typejig/internal/yamlfile"
)

// example is a file, the keys under read, and the start of a result, which is all of it if it ends in $.
type example struct{ content, read, want string }

func checkExamples(t *testing.T, examples map[string]example) {
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			got := result(t.Context(), request(t, e.read, e.content)) + "$"
			parts := strings.Split(e.want, "…")
			for _, part := range parts {
				if !strings.HasPrefix(got, parts[0]) || !strings.Contains(got, part) {
					t.Fatalf("got  %.600q\nwant %q", got, e.want)
				}
			}
		})
	}
}

// request writes each content to a file of its own: a, b and so on.
func request(t testing.TB, read string, contents ...string) project.FileRequest {
	t.Chdir(t.TempDir())
	var r project.FileRequest
	if err := yamlfile.Decode("read", []byte("{"+read+"}"), &r.ReadOptions, nil); err != nil {
		t.Fatal(err)
	}
	for i, content := range contents {
		r.Paths = append(r.Paths, string(rune('a'+i)))
		write(t, r.Paths[i], content)
	}
	return r
}

func write(t testing.TB, path, content string) {
	if err := os.WriteFile(filepath.FromSlash(path), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// described returns the files as an export's input, with the layout that no profile has changed.
func described(ctx context.Context, r project.FileRequest) (*Files, export.Input, []schema.Finding, error) {
	f, err := Open(ctx, r)
	if err != nil {
		return nil, export.Input{}, nil, err
	}
	table, err := f.Describe(ctx)
	if err != nil {
		return nil, export.Input{}, nil, errors.Join(err, f.Close())
	}
	resolved := profile.Resolve(profile.Request{Table: table})
	input := export.Input{Reader: f, Layout: resolved.Layout, MaxQuarantined: export.QuarantineLimit{Percent: 100}}
	return f, input, resolved.Findings, nil
}

// result is a line of the columns, one for each row and one for each finding; or else the error.
func result(ctx context.Context, r project.FileRequest) string {
	f, input, findings, err := described(ctx, r)
	if err != nil {
		return err.Error()
	}
	defer f.Close()
	rows, err := drivertest.Exported(ctx, input)
	if err != nil {
		return err.Error()
	}
	var columns []string
	for _, m := range input.Layout.Columns {
		columns = append(columns, fmt.Sprint(m.Name, " ", m.Type))
	}
	lines := append([]string{strings.Join(columns, ", ")}, rows...)
	for _, finding := range findings {
		lines = append(lines, finding.String())
	}
	return strings.Join(lines, "\n")
}

func gzipped(content string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return packed.String()
}

// zipped takes names and contents in turn.
func zipped(members ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i := 0; i < len(members); i += 2 {
		member, _ := w.Create(members[i])
		_, _ = member.Write([]byte(members[i+1]))
	}
	_ = w.Close()
	return packed.String()
}
