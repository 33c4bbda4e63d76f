package main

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

	"github.com/typejig/typejig/internal/testenv"
)

var screenshots = flag.String("screenshots", "", "a `folder` for pictures of the editor")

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
	if err := os.CopyFS(folder, os.DirFS("examples/retail")); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestEditorInABrowser(t *testing.T) {
	folder := copyRetail(t)
	if faults := testenv.Browser(t, read(t, "testdata/editor.js"), startEditor(t, folder), folder, *screenshots); faults != "" {
		t.Error(faults)
	}
}

// post returns the status and the reply. Headers are names and values in turn.
func post(t testing.TB, url, action, body string, headers ...string) string {
	request, _ := http.NewRequest(http.MethodPost, strings.Replace(url, "/?", "/api/"+action+"?", 1), strings.NewReader(body))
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
	db, root := testenv.Postgres(t), t.TempDir()
	db.Exec(t, "CREATE TABLE t (a int)")
	write(t, filepath.Join(root, "standards/shared.yaml"), "include: [snake-case]")
	write(t, filepath.Join(root, "shop/typejig.yaml"), "profile_paths: [../standards]\nexports: [{source: '"+db.URL+"'}]")
	url := startEditor(t, filepath.Join(root, "shop"))
	page := post(t, url, "preview", `{"profile": "shared"}`)
	if !strings.Contains(page, `"editable":false`) || strings.Contains(page, db.Address(t)["PASSWORD"]) || !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Error(url, page)
	}
	_, version, _ := strings.Cut(page, `"version":"`)
	edit := func(file, path string) string {
		return fmt.Sprintf(`{"edits": {%q: {"version": %q, "ops": [{"path": %s, "value": "x"}]}}}`, file, version[:64], path)
	}
	for got, want := range map[string]string{
		post(t, url+"x", "preview", "{}"):                                   "403 Open the URL",
		post(t, url, "preview", "{}", "Origin", "http://example.com") + "o": "403 This editor",
		post(t, url, "preview", "{}", "Host", "example.com"):                "403 This editor",
		post(t, url, "save", edit("shared", `["description"]`)):             "outside the project",
		post(t, url, "save", edit("../up", `["description"]`)):              "cannot name a profile",
		post(t, url, "save", edit("", `["exports", 0, "source"]`)):          "does not change",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in %.200s", want, got)
		}
	}
}

func BenchmarkEditorPreview1000Tables(b *testing.B) {
	db, folder := testenv.Postgres(b), b.TempDir()
	create1000Tables(b, db)
	write(b, filepath.Join(folder, "typejig.yaml"), "default_profiles: [snake-case, premodel-defaults]\nexports: [{source: '"+db.URL+"'}]")
	url := startEditor(b, folder)
	post(b, url, "preview", "{}")
	for b.Loop() {
		if page := post(b, url, "preview", `{"profile": "snake-case"}`); !strings.Contains(page, `"won":10000`) {
			b.Fatal(page[:200])
		}
	}
}
