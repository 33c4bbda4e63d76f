package e2e

import (
	"cmp"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/typejig/typejig/cli"
	"github.com/typejig/typejig/internal/quicksnappy"
	"github.com/typejig/typejig/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite golden files and the generated parts of the docs")

const howToUpdate = "run scripts/test ./internal/e2e -update"

// root is the top of the repository.
var root, _ = filepath.Abs("../..")

// servers creates a database on each test server, by the name of its dialect.
var servers = map[string]func(testing.TB) *testenv.Database{
	"postgres": testenv.Postgres,
	"mysql":    testenv.MySQL,
	"mariadb":  testenv.MariaDB,
}

// TestMain puts the test binary on PATH as typejig, which spares linking a second program.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"typejig": program}) }

// program is a copy of the function main, which no package can import.
func program() {
	quicksnappy.Register()
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func TestProgramIsACopyOfMain(t *testing.T) {
	_, body, found := strings.Cut(read(t, root, "main.go"), "\nfunc main() {")
	if !found || !strings.Contains(read(t, "main_test.go"), "\nfunc program() {"+body) {
		t.Errorf("give the function program the body of main:%s", body)
	}
}

// typejig runs the program in a folder, and returns its standard output. It must succeed.
func typejig(t testing.TB, folder string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command("typejig", args...)
	command.Dir, command.Stderr = folder, &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("typejig %s: %v\n%s", strings.Join(args, " "), err, cmp.Or(stderr.String(), string(out)))
	}
	return string(out)
}

// failing runs the program in a folder, and returns both its outputs as one. It must fail.
func failing(t *testing.T, folder string, args ...string) string {
	t.Helper()
	p := start(t, folder, args...)
	if p.Wait() == nil {
		t.Fatalf("typejig %s did not fail:\n%s", strings.Join(args, " "), &p.output)
	}
	return p.output.String()
}

// process is a run of the program. Its output may be read once it has ended.
type process struct {
	*exec.Cmd
	output strings.Builder
}

// start runs the program in a folder, and does not wait for it.
func start(t *testing.T, folder string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), "typejig", args...)}
	p.Dir, p.Stdout, p.Stderr = folder, &p.output, &p.output
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

// await returns once done is true, and fails the test after a minute.
func await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for " + what)
		}
	}
}

// wantIn fails the test unless a text holds each fragment.
func wantIn(t testing.TB, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("want %q in:\n%.2000s", fragment, text)
		}
	}
}

func present(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func write(t testing.TB, path, content string) {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
	if err != nil {
		t.Fatal(err)
	}
}

func writeProject(t testing.TB, folder, content string) {
	t.Helper()
	write(t, filepath.Join(folder, "typejig.yaml"), content)
}
