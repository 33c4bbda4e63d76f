package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	markdownLink = regexp.MustCompile(`\[([^\]]*)\]\(([^)\s]+)\)`)
	codeSpan     = regexp.MustCompile("`[^`\n]*`")
)

func TestLinksInTheDocs(t *testing.T) {
	for _, page := range repositoryFiles(t, "*.md", "*/*.md", "*/*/*.md", "*/*/*/*.md") {
		prose := codeSpan.ReplaceAllString(withoutCodeBlocks(read(t, root, page)), "")
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			destination := link[2]
			if isURL := strings.Contains(destination, ":"); isURL {
				continue
			}
			file, anchor, hasAnchor := strings.Cut(destination, "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			namesAHeading := hasAnchor && path.Ext(target) == ".md"
			switch {
			case !present(root, target):
				t.Errorf("%s: the link to %s is broken", page, destination)
			case namesAHeading && !anchors(read(t, root, target))[anchor]:
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

var (
	heading   = regexp.MustCompile(`(?m)^#{1,6} +(.*?) *$`)
	notInSlug = regexp.MustCompile(`[^\p{L}\p{M}\p{N}_ -]`)
)

// anchors returns the names that GitHub gives the headings of a page.
func anchors(page string) map[string]bool {
	names := map[string]bool{}
	for _, match := range heading.FindAllStringSubmatch(withoutCodeBlocks(page), -1) {
		title := strings.ToLower(markdownLink.ReplaceAllString(match[1], "$1"))
		slug := strings.ReplaceAll(notInSlug.ReplaceAllString(title, ""), " ", "-")
		name := slug
		for repeat := 1; names[name]; repeat++ {
			name = fmt.Sprintf("%s-%d", slug, repeat)
		}
		names[name] = true
	}
	return names
}

func TestAnchorsOfHeadings(t *testing.T) {
	got := anchors("# Keys, indexes\n## `--evolve`\n## [On](a.md) a_b?\n## Café\n## Café\n```yaml\n# a.yaml\n```\n")
	want := []string{"keys-indexes", "--evolve", "on-a_b", "café", "café-1"}
	missing := slices.ContainsFunc(want, func(name string) bool { return !got[name] })
	if missing || len(got) != len(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// TestGoSnippetsInTheDocs keeps the manual to Go that compiles: each block is a run of lines from an example.
func TestGoSnippetsInTheDocs(t *testing.T) {
	examples := ""
	for _, file := range repositoryFiles(t, "examples/*/*.go", "*/example*_test.go", "*/*/example*_test.go") {
		examples += unindented(read(t, root, file))
	}
	for _, page := range guidePages(t) {
		for _, b := range codeBlocks(read(t, root, page)) {
			if b.language == "go" && !strings.Contains(examples, unindented(b.content)) {
				t.Errorf("%s: no example has these lines:\n%s", page, b.content)
			}
		}
	}
}

var indentation = regexp.MustCompile(`\n\t+`)

// unindented lets a page show the body of a function at the margin. The result starts with a line break, so that it
// can match only from the start of a line.
func unindented(code string) string { return indentation.ReplaceAllString("\n"+code, "\n") }

// repositoryFiles returns the paths, from root, that match any of some globs. There must be one.
func repositoryFiles(t *testing.T, globs ...string) (paths []string) {
	t.Helper()
	for _, glob := range globs {
		matches, err := fs.Glob(os.DirFS(root), glob)
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, matches...)
	}
	if len(paths) == 0 {
		t.Fatalf("no file matches %v", globs)
	}
	return paths
}

type codeBlock struct {
	language, content string
	start             int  // where the content is in the page
	isOutput          bool // a text block, with only blank lines between it and an sh block
}

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")

func codeBlocks(page string) (blocks []codeBlock) {
	lastLanguage, lastEnd := "", 0
	for _, at := range fenced.FindAllStringSubmatchIndex(page, -1) {
		b := codeBlock{language: page[at[2]:at[3]], content: page[at[4]:at[5]], start: at[4]}
		adjacent := strings.TrimSpace(page[lastEnd:at[0]]) == ""
		b.isOutput = b.language == "text" && lastLanguage == "sh" && adjacent
		blocks = append(blocks, b)
		lastLanguage, lastEnd = b.language, at[1]
	}
	return blocks
}

func withoutCodeBlocks(page string) string { return fenced.ReplaceAllString(page, "") }
