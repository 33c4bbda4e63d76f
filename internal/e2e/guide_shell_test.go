package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/typejig/typejig/internal/testenv"
)

// shell is a reader's terminal. Its folder and its exported variables last from one command to the next.
//
// A database URL in an export command stands for a throwaway database. psql reaches that by the variable, and mysql by
// the database's name, as it would with a login in ~/.my.cnf. The output shows the page's address, not the real one.
type shell struct {
	t         *testing.T
	folder    string // the working folder
	top       string // the folder in which the page starts
	home      string
	databases []pageDatabase
}

// pageDatabase is a throwaway database, and what the page calls it.
type pageDatabase struct {
	real                    *testenv.Database
	url, user, server, name string
}

func newShell(t *testing.T) *shell {
	// The working folder is read back from the shell, which may resolve links.
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &shell{t: t, folder: top, top: top, home: t.TempDir()}
	write(t, filepath.Join(s.home, "variables"), "")
	return s
}

// keepState makes a script take up the variables of the last one, and leave its own and its folder for the next.
const keepState = `. ~/variables; trap 'export -p > ~/variables; pwd > ~/folder' EXIT`

// run returns both outputs of a command as one, and its exit code.
func (s *shell) run(c shellCommand) (printed string, code int) {
	line := c.line
	if c.program() == "export" {
		line = databaseURL.ReplaceAllStringFunc(line, s.realURL)
	}
	script := strings.Join([]string{keepState, s.clients(line), line, c.heredoc}, "\n")

	sh := exec.Command("sh", "-c", script)
	sh.Dir = s.folder
	// The developer's zone, language and dotfiles must not change what a client prints.
	sh.Env = append(sh.Environ(), "HOME="+s.home, "TZ=UTC", "PGTZ=UTC", "LC_ALL=C.UTF-8")
	out, err := sh.CombinedOutput()
	if sh.ProcessState == nil {
		s.t.Fatal(err)
	}
	printed = s.asShown(string(out))

	s.folder = strings.TrimSpace(read(s.t, s.home, "folder"))
	if !strings.HasPrefix(s.folder, s.top) {
		s.t.Fatalf("%s leaves the page's folder", c.line)
	}
	return printed, sh.ProcessState.ExitCode()
}

var databaseURL = regexp.MustCompile(`(postgres|mysql|mariadb)(?:ql)?://(?:(\w+)[^@\s]*@)?([^/\s]*)/(\w+)[^\s'"]*`)

// realURL returns the URL of the database that stands for one of the page, and creates that at its first use.
func (s *shell) realURL(shown string) string {
	for _, db := range s.databases {
		if db.url == shown {
			return db.real.URL
		}
	}
	part := databaseURL.FindStringSubmatch(shown)
	db := pageDatabase{real: servers[part[1]](s.t), url: shown, user: part[2], server: part[3], name: part[4]}
	s.databases = append(s.databases, db)
	return db.real.URL
}

// lineEnd is what a terminal does not show, such as the carriage returns of a CSV file.
var lineEnd = regexp.MustCompile(`(?m)[ \r]+$`)

// asShown puts the page's addresses into an output, and makes its paths relative.
func (s *shell) asShown(output string) string {
	for _, db := range s.databases {
		address := db.real.Address(s.t)
		location := net.JoinHostPort(address["HOST"], address["PORT"]) + "/" + db.real.Name
		shownLocation := db.server + "/" + db.name
		output = strings.ReplaceAll(output, address["USER"]+"@"+location, db.user+"@"+shownLocation)
		output = strings.ReplaceAll(output, location, shownLocation)
		output = strings.ReplaceAll(output, db.real.Name, db.name)
	}
	output = strings.ReplaceAll(output, s.folder+"/", "")
	return lineEnd.ReplaceAllString(output, "")
}

var clientUse = regexp.MustCompile(`(?:^|[|&;] *)(duckdb|psql|mysql|python3) (\S+)`)

// clients defines a shell function for each client that a command line uses, which calls the test engines' own.
func (s *shell) clients(line string) (functions string) {
	for _, use := range clientUse.FindAllStringSubmatch(line, -1) {
		client, firstArgument := use[1], use[2]
		call := strconv.Quote(testenv.Client(s.t, client))
		switch client {
		case "psql":
			s.mustHoldURL(firstArgument)
		case "mysql":
			call = "shift; " + s.mysqlCall(call, firstArgument)
		}
		functions += fmt.Sprintf("%s() { %s \"$@\"; }\n", client, call)
	}
	return functions
}

// mustHoldURL stops the test unless an argument such as "$URL" names a database of the page.
// Otherwise psql would fall back on a server of the developer's own.
func (s *shell) mustHoldURL(argument string) {
	variables := read(s.t, s.home, "variables")
	name := strings.Trim(argument, `"$`)
	for _, db := range s.databases {
		assignment := regexp.MustCompile(` ` + regexp.QuoteMeta(name) + `=['"]?` + regexp.QuoteMeta(db.real.URL))
		if assignment.MatchString(variables) {
			return
		}
	}
	s.t.Fatalf("psql %s: first export a postgres:// URL as that variable", argument)
}

// mysqlCall returns the command that connects a client to the database that the page knows by a name.
func (s *shell) mysqlCall(client, name string) string {
	for _, db := range s.databases {
		if db.name == name && strings.HasPrefix(db.real.URL, "mysql:") {
			address := db.real.Address(s.t)
			return fmt.Sprintf("MYSQL_PWD=%q %s --no-defaults -h %s -P %s -u %s %s",
				address["PASSWORD"], client, address["HOST"], address["PORT"], address["USER"], db.real.Name)
		}
	}
	s.t.Fatalf("mysql %s: first export a mysql:// URL of that database", name)
	return ""
}

var plainDuckDBCall = regexp.MustCompile(`^duckdb (\S+) (".*")$`)

// ranInEmbeddedDuckDB stands in for a missing DuckDB CLI, so that a page which only sets up tables with it is not
// skipped. It declines where the page shows rows, since only the CLI prints them its way.
func (s *shell) ranInEmbeddedDuckDB(c shellCommand, showsOutput bool) bool {
	call := plainDuckDBCall.FindStringSubmatch(c.line)
	hasCLI := os.Getenv("TYPEJIG_TEST_DUCKDB") != ""
	if hasCLI || call == nil {
		return false
	}
	sql, err := strconv.Unquote(call[2])
	if err != nil {
		return false
	}
	rows := embeddedDuckDB(s.t, filepath.Join(s.folder, call[1]), sql)
	return rows == "" || !showsOutput
}
