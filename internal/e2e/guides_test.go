package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestGuides follows each page of the docs as a reader would, in a folder that has examples/, and the retail example's
// data as data/. The tutorial's folder is empty.
//
//   - A yaml block whose first line is a path, as a comment, is that file.
//   - The commands of an sh block are run in a [shell]. One must succeed, unless its comment says "exits with 1".
//   - A text block right after an sh block is all that those commands print; -update rewrites it.
//   - An sh block may have commands that are not [shellCommand.runnable], but then it can show no output.
//   - The result of each typejig command is also checked by its kind: see [guide.checkResult].
//
// A page that needs a missing engine is skipped.
func TestGuides(t *testing.T) {
	for _, page := range guidePages(t) {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			text := read(t, root, page)
			current := newGuide(t, page).follow(text)
			if diff := cmp.Diff(text, current); diff != "" && *update {
				write(t, filepath.Join(root, page), current)
			} else if diff != "" {
				t.Errorf("the output is stale; %s (-page +printed):\n%s", howToUpdate, diff)
			}
		})
	}
}

func guidePages(t *testing.T) []string {
	return repositoryFiles(t, "README.md", "docs/*.md", "docs/*/*.md")
}

// guide is one reading of a page.
type guide struct {
	t     *testing.T
	shell *shell
}

func newGuide(t *testing.T, page string) *guide {
	g := &guide{t: t, shell: newShell(t)}
	if page == "docs/tutorial.md" { // its reader has nothing but typejig
		return g
	}
	for to, from := range map[string]string{"examples": "examples", "data": "examples/retail/data"} {
		if err := os.CopyFS(filepath.Join(g.shell.folder, to), os.DirFS(filepath.Join(root, from))); err != nil {
			t.Fatal(err)
		}
	}
	return g
}

// follow takes a page's steps, and returns the page with any stale output replaced by the real one.
func (g *guide) follow(page string) string {
	var current, printed string
	copied := 0 // how much of the page is in current
	blocks := codeBlocks(page)
	for i, b := range blocks {
		switch {
		case b.language == "yaml":
			g.writeFile(b.content)
		case b.language == "sh":
			showsOutput := i+1 < len(blocks) && blocks[i+1].isOutput
			printed = g.runBlock(b.content, showsOutput)
		case b.isOutput && loosely(b.content) != loosely(printed):
			current += page[copied:b.start] + printed
			copied = b.start + len(b.content)
		}
	}
	return current + page[copied:]
}

var fileTitle = regexp.MustCompile(`^# (\S+\.yaml)\n`)

func (g *guide) writeFile(block string) {
	if title := fileTitle.FindStringSubmatch(block); title != nil {
		write(g.t, filepath.Join(g.shell.folder, title[1]), block)
	}
}

// runBlock runs the commands of an sh block, and returns what they print.
func (g *guide) runBlock(block string, showsOutput bool) (printed string) {
	leftOneOut := false
	for _, c := range shellCommands(block) {
		// Such as the cd that follows a git clone.
		mayDependOnIt := leftOneOut && c.isHousekeeping()
		switch {
		case c.runnable() && !mayDependOnIt:
			printed += g.run(c, showsOutput)
		case showsOutput:
			g.t.Fatalf("the test cannot run this command, so its block must show no output: %s", c.line)
		default:
			leftOneOut = true
		}
	}
	return printed
}

// run returns what a command prints, and checks how it ends.
func (g *guide) run(c shellCommand, showsOutput bool) string {
	if example := goRun.FindStringSubmatch(c.line); example != nil {
		return g.exampleOutput(example[1])
	}
	if g.shell.ranInEmbeddedDuckDB(c, showsOutput) {
		return ""
	}
	printed, code := g.shell.run(c)
	switch {
	case code != c.wantCode:
		g.t.Errorf("%s: exit code %d, want %d:\n%s", c.line, code, c.wantCode, printed)
	case code == 0 && c.program() == "typejig":
		g.checkResult(c.line, printed)
	}
	return printed
}

// exampleOutput returns the output that an example's own test expects of it. Linking it again would take seconds.
func (g *guide) exampleOutput(folder string) string {
	_, comment, found := strings.Cut(read(g.t, g.shell.folder, folder, "main_test.go"), "\t// Output:\n")
	if !found {
		g.t.Fatalf("%s has no example with an output", folder)
	}
	comment, _, _ = strings.Cut(comment, "}\n")
	return strings.ReplaceAll(comment, "\t// ", "")
}

// varying is what differs between runs or builds.
var varying = map[string]*regexp.Regexp{
	"DURATION": regexp.MustCompile(`\b\d+\.\ds\b|"seconds": [\d.e-]+`),
	"SIZE":     regexp.MustCompile(`\b[\d.]+ [kMG]?B\b|"bytes": \d+`),
	"TIME":     regexp.MustCompile(`"(started|finished)_at": "[^"]+"`),
	"RUN":      regexp.MustCompile(`"run": "[0-9a-f-]{36}"|"id": "[0-9a-f]{16}\.[\w-]+"`),
	"CURSOR":   regexp.MustCompile(`"position": "[^"]+"`),
}

// estimate is a server's guess at a table's rows, which it updates in the background and may not have yet.
var estimate = regexp.MustCompile(`, about [\d,]+ rows?`)

// loosely blanks what an output may not have again.
func loosely(output string) string {
	for blank, pattern := range varying {
		output = pattern.ReplaceAllString(output, blank)
	}
	return estimate.ReplaceAllString(output, "")
}
