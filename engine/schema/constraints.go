package schema

import (
	"fmt"
	"slices"
	"strings"
)

// Constraints are what a table has besides its columns and its primary key. Those of a source name its columns.
// Those of a layout name the effective ones, but for the other table of a foreign key.
type Constraints struct {
	Indexes     []Index      `json:"indexes,omitempty"`
	ForeignKeys []ForeignKey `json:"foreign_keys,omitempty"`
	Defaults    []Default    `json:"defaults,omitempty"`
	Identities  []Identity   `json:"identities,omitempty"`
	Enums       []EnumLabels `json:"enums,omitempty"`
	// NotCarried are those that none of the above can say.
	NotCarried []NotCarried `json:"not_carried,omitempty"`
}

// Index is a unique key, or a plain index, of whole columns and all rows.
type Index struct {
	Name    string   `json:"name"`
	Unique  bool     `json:"unique,omitempty"`
	Columns []string `json:"columns"`
	// Descending has those of the columns that are sorted so.
	Descending []string `json:"descending,omitempty"`
}

// ForeignKey refers to a key of a table of the same source.
type ForeignKey struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	// Schema, Table and References are as the source names them. A layout leaves out the table's own schema.
	Schema     string   `json:"schema,omitempty"`
	Table      string   `json:"table"`
	References []string `json:"references"`
	// OnDelete and OnUpdate are CASCADE, SET NULL, SET DEFAULT or RESTRICT. They are empty for NO ACTION.
	OnDelete string `json:"on_delete,omitempty"`
	OnUpdate string `json:"on_update,omitempty"`
	// Deferrable is set if its check may wait for the commit, and Deferred if it does so by default.
	Deferrable bool `json:"deferrable,omitempty"`
	Deferred   bool `json:"deferred,omitempty"`
}

// Default is a column's value for a row that gives none: a literal, or the current time.
type Default struct {
	Column string `json:"column"`
	// Value is in its type's fixed spelling, with bytes as hex. A list's can only be [].
	Value string `json:"value,omitempty"`
	// Clock, if set, stands for Value.
	Clock Clock `json:"clock,omitempty"`
}

// Clock says which current time a default is.
type Clock string

// The clocks. They are the same for a column of instants.
const (
	SessionClock Clock = "session"
	UTCClock     Clock = "utc"
)

// Identity is a column that counts up by one.
type Identity struct {
	Column string `json:"column"`
	// Always is set if a row may not bring a value of its own.
	Always bool `json:"always,omitempty"`
}

// EnumLabels are the values that a column may have.
type EnumLabels struct {
	Column string   `json:"column"`
	Labels []string `json:"labels"`
}

// NotCarried names something of a table that does not reach a target. It holds no value and no expression.
type NotCarried struct {
	// What is its sort, such as "the index" or "the default of", and Name its own name or its column's, if it has one.
	What string `json:"what"`
	Name string `json:"name,omitempty"`
	Why  string `json:"why"`
}

func (n NotCarried) String() string {
	if n.Name == "" {
		return n.What + ", since " + n.Why
	}
	return fmt.Sprintf("%s %q, since %s", n.What, n.Name, n.Why)
}

// LeaveOut adds to NotCarried.
func (c *Constraints) LeaveOut(what, name, why string) {
	c.NotCarried = append(c.NotCarried, NotCarried{What: what, Name: name, Why: why})
}

// UnreadConstraints stand for those that a source has failed to give.
func UnreadConstraints(cause error) *Constraints {
	c := &Constraints{}
	c.LeaveOut("each constraint", "", "they cannot be read: "+cause.Error())
	return c
}

// What is as in NotCarried.
func (i Index) What() string {
	if i.Unique {
		return "the unique key"
	}
	return "the index"
}

// Action returns OnDelete or OnUpdate for SQL's words.
func Action(words string) string {
	if words = strings.ToUpper(words); words == "NO ACTION" {
		return ""
	}
	return words
}

// Fills reports whether a column gets a value where an INSERT gives none: a default, an identity or an expression.
func (c Constraints) Fills(column string) bool {
	isComputed := func(n NotCarried) bool {
		return n.Name == column && (n.What == "the default of" || n.What == "the expression of")
	}
	return slices.ContainsFunc(c.Defaults, func(d Default) bool { return d.Column == column }) ||
		slices.ContainsFunc(c.Identities, func(i Identity) bool { return i.Column == column }) ||
		slices.ContainsFunc(c.NotCarried, isComputed)
}
