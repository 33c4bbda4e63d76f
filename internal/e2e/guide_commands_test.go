package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// shellCommand is one command of an sh block.
type shellCommand struct {
	line     string // without its comment; only a quoted argument can make it span lines
	heredoc  string // the lines that follow <<EOF, with the closing one
	wantCode int
}

var (
	// commandLine runs up to a comment, or to the end of a line that is neither escaped nor within quotes.
	commandLine  = regexp.MustCompile(`^((?:'[^']*'|"(?:\\.|\\\n|[^"\\])*"|\\\n|\S#|[^\n#])*)(#.*)?\n?`)
	heredocStart = regexp.MustCompile(`<<\s*['"]?(\w+)`)
	quoted       = regexp.MustCompile(`'[^']*'|"(?:\\.|[^"\\])*"`)
	inTheClone   = regexp.MustCompile(`^go run \.( |$)`)
)

// shellCommands cuts an sh block into its commands.
func shellCommands(block string) (commands []shellCommand) {
	for block != "" {
		match := commandLine.FindStringSubmatch(block)
		block = block[len(match[0]):]

		line := strings.TrimSpace(strings.ReplaceAll(match[1], "\\\n", ""))
		c := shellCommand{line: inTheClone.ReplaceAllString(line, "typejig$1")}
		if strings.Contains(match[2], "exits with 1") {
			c.wantCode = 1
		}
		if start := heredocStart.FindStringSubmatch(line); start != nil {
			end := "\n" + start[1] + "\n"
			body, rest, _ := strings.Cut(block, end)
			c.heredoc = body + end
			block = rest
		}
		if c.line != "" {
			commands = append(commands, c)
		}
	}
	return commands
}

func (c shellCommand) program() string { return strings.Fields(c.line)[0] }

// isHousekeeping says whether a command only looks after files, folders and variables.
func (c shellCommand) isHousekeeping() bool {
	return slices.Contains([]string{"cat", "cd", "cp", "echo", "export", "ls", "mkdir", "printf"}, c.program())
}

var (
	outsidePath = regexp.MustCompile(`[ >]/`)
	goRun       = regexp.MustCompile(`^go run (\.\./\w+|\./examples/\w+)$`)
	// A client is run only in a form that leads to one of the page's own databases.
	clientCall = regexp.MustCompile(`^(duckdb |psql "\$\w+"|mysql \w|python3 - <<)`)
)

// runnable says whether the test can run a command, and keep it within the page's folder and databases.
func (c shellCommand) runnable() bool {
	switch {
	case c.program() == "typejig":
		return !strings.HasPrefix(c.line, "typejig ui") // the editor never ends
	case c.isHousekeeping():
		return !outsidePath.MatchString(quoted.ReplaceAllString(c.line, ""))
	default:
		return clientCall.MatchString(c.line) || goRun.MatchString(c.line)
	}
}

func TestShellCommandsOfABlock(t *testing.T) {
	const block = `# a comment alone
go run . diff \
  --target duckdb   # it's stale, and exits with 1

cat > a.csv <<'EOF'
typejig, it's # data
EOF
duckdb a.duckdb "SELECT '#'
  FROM t"
`
	want := []shellCommand{
		{line: "typejig diff   --target duckdb", wantCode: 1},
		{line: "cat > a.csv <<'EOF'", heredoc: "typejig, it's # data\nEOF\n"},
		{line: "duckdb a.duckdb \"SELECT '#'\n  FROM t\""},
	}
	if got := shellCommands(block); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhichCommandsAreRunnable(t *testing.T) {
	for line, want := range map[string]bool{
		`typejig check`:                  true,
		`typejig ui`:                     false,
		`echo 'a / b' > a.txt`:           true,
		`cp typejig /usr/local/bin`:      false,
		`psql "$SHOP_URL" -c 'TABLE t'`:  true,
		`psql -h localhost`:              false,
		`mysql shop --table`:             true,
		`mysql -h localhost`:             false,
		`go run ../library`:              true,
		`go install .`:                   false,
		`snowsql -f load.snowflake.sql`:  false,
		`python3 -m pip install pyarrow`: false,
	} {
		if got := (shellCommand{line: line}).runnable(); got != want {
			t.Errorf("%s: runnable is %v, want %v", line, got, want)
		}
	}
}
