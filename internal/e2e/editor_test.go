package e2e

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/typejig/typejig/internal/testenv"
)

var screenshots = flag.String("screenshots", "", "a `folder` for pictures of the editor")

// startEditor runs typejig ui until the test ends, and returns its URL.
func startEditor(t testing.TB, folder string) string {
	process := exec.CommandContext(t.Context(), "typejig", "ui")
	process.Dir = folder
	out, err := process.StdoutPipe()
	if err != nil || process.Start() != nil {
		t.Fatal("cannot start the editor: ", err)
	}
	t.Cleanup(func() { _ = process.Wait() })
	url, _ := bufio.NewReader(out).ReadString('\n')
	return strings.TrimSpace(url)
}

func copyRetail(t *testing.T) string {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(root, "examples/retail"))); err != nil {
		t.Fatal(err)
	}
	return folder
}

// TestEditorInABrowser runs the scenarios of testdata/editor. One without files works on examples/retail,
// and one with a source.sql gets that database as ${DB}.
func TestEditorInABrowser(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(root, "testdata/editor/*.txtar"))
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			scenario := txtar.Parse([]byte(read(t, path)))
			folder, databaseURL := t.TempDir(), ""
			if len(scenario.Files) == 0 {
				folder = copyRetail(t)
			}
			for _, file := range scenario.Files {
				write(t, filepath.Join(folder, file.Name), string(file.Data))
				if file.Name == "source.sql" {
					db := testenv.Postgres(t)
					db.Exec(t, string(file.Data))
					databaseURL = db.URL
				}
			}
			harness := read(t, root, "testdata/editor/harness.js")
			faults := testenv.Browser(t, harness, string(scenario.Comment), folder, databaseURL, *screenshots)
			if faults != "" {
				t.Error(faults)
			}
		})
	}
}

// post returns the status and the reply. Headers are names and values in turn.
func post(t testing.TB, url, action, body string, headers ...string) string {
	endpoint := strings.Replace(url, "/?", "/api/"+action+"?", 1)
	request, err := http.NewRequest(http.MethodPost, endpoint, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	content, _ := io.ReadAll(reply.Body)
	return fmt.Sprint(reply.StatusCode, " ", string(content))
}

func TestEditorGuards(t *testing.T) {
	db, folder := testenv.Postgres(t), t.TempDir()
	db.Exec(t, "CREATE TABLE t (a int)")
	write(t, filepath.Join(folder, "standards/shared.yaml"), "include: [snake-case]")
	writeProject(t, filepath.Join(folder, "shop"), "profile_paths: [../standards]\nexports: [{source: '"+db.URL+"'}]")
	url := startEditor(t, filepath.Join(folder, "shop"))
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Errorf("the editor listens at %s", url)
	}
	page := post(t, url, "preview", `{"profile": "shared"}`)
	wantIn(t, page, `"editable":false`)
	if strings.Contains(page, db.Address(t)["PASSWORD"]) {
		t.Errorf("the page has the password: %s", page)
	}

	wantIn(t, post(t, url+"x", "preview", "{}"), "403 Open the URL")
	wantIn(t, post(t, url, "preview", "{}", "Origin", "http://example.com"), "403 This editor")
	wantIn(t, post(t, url, "preview", "{}", "Host", "example.com"), "403 This editor")

	_, version, _ := strings.Cut(page, `"version":"`)
	save := func(file, path string) string {
		const edit = `{"edits": {%q: {"version": %q, "ops": [{"path": %s, "value": "x"}]}}}`
		return post(t, url, "save", fmt.Sprintf(edit, file, version[:64], path))
	}
	wantIn(t, save("shared", `["description"]`), "outside the project")
	wantIn(t, save("../up", `["description"]`), "cannot name a profile")
	wantIn(t, save("", `["exports", 0, "source"]`), "does not change")
}

func BenchmarkEditorPreview1000Tables(b *testing.B) {
	db, folder := testenv.Postgres(b), b.TempDir()
	create1000Tables(b, db)
	writeProject(b, folder, "default_profiles: [snake-case, premodel-defaults]\nexports: [{source: '"+db.URL+"'}]")
	url := startEditor(b, folder)
	post(b, url, "preview", "{}")
	for b.Loop() {
		if page := post(b, url, "preview", `{"profile": "snake-case"}`); !strings.Contains(page, `"won":10000`) {
			b.Fatal(page[:200])
		}
	}
}
