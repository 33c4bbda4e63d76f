package testenv

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// statementPattern reads up to a semicolon that is in no quotes and no comment.
var statementPattern = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|--.*|[^;])+`)

// Trino is ClickHouse for Trino, which has the catalogs hive and iceberg. Neither it nor the session is in UTC.
func Trino(t testing.TB, scripts ...string) []string {
	t.Helper()
	server := lookup(t, "TYPEJIG_TEST_TRINO", "trino")
	results := make([]string, len(scripts))
	for i, script := range scripts {
		rows, err := runOnTrino(t, server, "CREATE SCHEMA IF NOT EXISTS hive.default;"+script)
		if results[i] = strings.Join(rows, "\n"); err != nil {
			results[i] = "error: " + err.Error()
		}
	}
	return results
}

// trinoPage is one reply of the client protocol.
type trinoPage struct {
	NextURI string `json:"nextUri"`
	Data    [][]any
	// UpdateType is set for a statement that is no query.
	UpdateType string
	Error      *struct{ Message string }
}

func runOnTrino(t testing.TB, server, script string) (rows []string, err error) {
	for _, statement := range statementPattern.FindAllString(script, -1) {
		if isOnlyComments(statement) {
			continue
		}
		page := askTrino(t, http.MethodPost, server+"/v1/statement", statement)
		for ; ; page = askTrino(t, http.MethodGet, page.NextURI, "") {
			if page.Error != nil {
				return nil, errors.New(page.Error.Message)
			}
			rows = append(rows, page.lines()...)
			if page.NextURI == "" {
				break
			}
		}
	}
	return rows, nil
}

func isOnlyComments(sql string) bool {
	for line := range strings.Lines(sql) {
		if text := strings.TrimSpace(line); text != "" && !strings.HasPrefix(text, "--") {
			return false
		}
	}
	return true
}

func (p trinoPage) lines() (lines []string) {
	if p.UpdateType != "" {
		return nil
	}
	for _, row := range p.Data {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = fmt.Sprint(cell)
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	return lines
}

func askTrino(t testing.TB, method, url, body string) (page trinoPage) {
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("X-Trino-User", "test")
	request.Header.Set("X-Trino-Time-Zone", "Asia/Tokyo")
	request.Header.Set("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	decoder := json.NewDecoder(reply.Body)
	decoder.UseNumber()
	if err := decoder.Decode(&page); err != nil {
		t.Fatalf("Trino replies %s: %v", reply.Status, err)
	}
	return page
}
