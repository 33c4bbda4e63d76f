package export

import (
	"fmt"
	"regexp"
	"strings"
)

// terminator is a last semicolon, and the comments after it.
var terminator = regexp.MustCompile(`;(?:[\s;]|--[^\n']*(?:\n|$))*$`)

// Subquery puts a user's query or condition in parentheses, even if it ends
// in a semicolon or a comment.
func Subquery(sql string) string { return "(" + Statement(sql) + "\n)" }

// Statement returns a user's query without its last semicolon.
func Statement(sql string) string {
	at := terminator.FindStringIndex(sql)
	if at == nil {
		return sql
	}
	before, after := sql[:at[0]], sql[at[0]:]
	for _, quote := range []string{`"`, "`"} {
		if isInName := strings.Count(before, quote)%2 == 1 && strings.Contains(after, quote); isInName {
			return sql
		}
	}
	return before
}

// CheckQueryNames refuses a query whose columns no override could tell apart.
func CheckQueryNames(names []string) error {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return fmt.Errorf("the query has two columns named %q: give one an alias with AS", name)
		}
		seen[name] = true
	}
	return nil
}

// WhereClause joins the conditions that are not empty, and is empty if they all are.
func WhereClause(conditions ...string) (clause string) {
	joiner := " WHERE "
	for _, condition := range conditions {
		if condition != "" {
			clause += joiner + Subquery(condition)
			joiner = " AND "
		}
	}
	return clause
}
