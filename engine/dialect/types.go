package dialect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Status says how well a target takes a column.
type Status string

// The statuses, from best to worst.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

var statusOrder = []Status{OK, Warn, Fail}

// Worst returns the worse of s and other.
func (s Status) Worst(other Status) Status {
	return statusOrder[max(slices.Index(statusOrder, s), slices.Index(statusOrder, other), 0)]
}

// Spec is how one target takes one column.
type Spec struct {
	// TargetType is the type in the DDL.
	TargetType string `json:"target_type"`
	// AutoloadType is what the target makes of the file when left to itself.
	AutoloadType string `json:"autoload_type"`
	Status       Status `json:"status"`
	Note         string `json:"note"`
	// CastSQL takes the file's value to TargetType without loss.
	CastSQL string `json:"cast_sql"`
	// Holds is the range of values that TargetType holds.
	Holds Range `json:"-"`
	// Members are the specs of a struct's fields, or of a list's element.
	Members []Spec `json:"-"`
}

// Range says which values of a canonical type a target type cannot hold.
type Range struct {
	// Min and Max are in the type's fixed spelling.
	Min      string `yaml:"min"`
	Max      string `yaml:"max"`
	MaxBytes int    `yaml:"max_bytes"`
	// Not lists kinds of value: nul (in text or JSON), nan (and infinity),
	// null (a NULL list or struct) and null_elements.
	Not []string `yaml:"not"`
}

var valueKinds = []string{"nul", "nan", "null", "null_elements"}

// typeEnv is what the condition of a types rule sees.
type typeEnv struct {
	Name       string `expr:"name"`
	Type       string `expr:"type"`
	Native     string `expr:"native"`
	Length     int    `expr:"length"`
	Precision  int    `expr:"precision"`
	Scale      int    `expr:"scale"`
	Nullable   bool   `expr:"nullable"`
	PrimaryKey bool   `expr:"primary_key"`
	Fidelity   string `expr:"fidelity"`
	// Element is the kind of a list's elements.
	Element string `expr:"element"`
	// Depth counts the lists and structs around a member.
	Depth  int    `expr:"depth"`
	Format string `expr:"format"`
}

// placeholder stands for the column while a cast is rendered, so that one
// rendering serves wherever the value comes from.
const placeholder = "\x00column\x00"

// column is what templates see of a column or of a member within one.
type column struct {
	typeEnv
	// Identifier is the quoted name in the target, and Name the same unquoted.
	Identifier string
	// Column is the quoted name in the file, and FileName the same unquoted.
	Column, FileName string
	SourceName       string
	Comment          string
	// Labels are those of an enum, where they are known.
	Labels []string
	// Filled is set if it has a default or an identity. Customized is set if the table has more of it than is known.
	Filled, Customized bool
	// Collation is the one that it has in a live table, where that is known.
	Collation string
	Elem      *column
	Fields    []*column
	Spec
	// FileType is the type as which a load reads the file's column.
	FileType string
	// StagedType is the type that holds the value before its cast, in a load that sends rows.
	// Without a cast it is TargetType.
	StagedType string
	Vars       map[string]string

	cast                string
	rowBytes, pageBytes int
	// risky is set where the load may change or refuse values, and no cast prevents it.
	risky bool
}

// Cast returns the SQL that takes an expression for the file's value to the target type.
func (c *column) Cast(expression string) (string, error) {
	if c.cast == "" {
		return expression, nil
	}
	if strings.Count(c.cast, placeholder)*len(expression) > maxCastBytes {
		return "", fmt.Errorf("the cast is longer than %d MiB", maxCastBytes>>20)
	}
	return strings.ReplaceAll(c.cast, placeholder, expression), nil
}

const maxCastBytes = 4 << 20

// Select is the cast of the file's column, or that column if it needs none.
func (c *column) Select() string { return cmp.Or(c.CastSQL, c.Column) }

// Wrap puts the type of a nullable column inside a wrapper, as in Nullable(String).
func (c *column) Wrap(wrapper, sqlType string) string {
	if !c.Nullable {
		return sqlType
	}
	return wrapper + "(" + sqlType + ")"
}

// MembersCast reports whether any field or element has a cast.
func (c *column) MembersCast() bool {
	return slices.ContainsFunc(c.members(), func(member *column) bool { return member.cast != "" })
}

func (c *column) members() []*column {
	if c.Elem != nil {
		return []*column{c.Elem}
	}
	return c.Fields
}

type compiledTypeRule struct {
	typeRule
	when      sandbox.Condition[typeEnv]
	templates *sandbox.Templates
}

func compileTypeRule(rule typeRule, funcs template.FuncMap) (c compiledTypeRule, err error) {
	c.typeRule = rule
	switch {
	case rule.Status != "" && !slices.Contains(statusOrder, rule.Status):
		return c, fmt.Errorf("%s: status must be ok, warn or fail, not %q", rule.At, rule.Status)
	case rule.TargetType.Value == "" && rule.Status != Fail:
		return c, fmt.Errorf("%s: a rule needs a target_type, unless its status is fail", rule.At)
	case slices.ContainsFunc(rule.Holds.Not, func(kind string) bool { return !slices.Contains(valueKinds, kind) }):
		return c, fmt.Errorf("%s: holds.not takes %s", rule.At, strings.Join(valueKinds, ", "))
	}
	if c.when, err = compileCondition[typeEnv](rule.When); err != nil {
		return c, err
	}
	sources := map[string]yamlfile.Text{
		"target_type": rule.TargetType, "autoload_type": rule.AutoloadType, "note": rule.Note,
		"cast_sql": rule.CastSQL, "file_type": rule.FileType, "row_bytes": rule.RowBytes, "page_bytes": rule.PageBytes,
	}
	for name, source := range rule.Vars {
		sources["vars."+name] = source
	}
	maps.DeleteFunc(sources, func(_ string, source yamlfile.Text) bool { return source.Value == "" })
	c.templates, err = sandbox.ParseTemplates(sources, funcs)
	return c, err
}

// resolve fills c.Spec by the first matching rule. The members of c are already resolved.
func (d *Dialect) resolve(c *column) error {
	rule, err := d.ruleFor(&c.typeEnv)
	if err != nil {
		return err
	}
	if rule == nil {
		c.Status = Fail
		const fix = "add one under types, or give the column another type"
		c.Note = fmt.Sprintf("no rule of the %s template covers %s: %s", d.Name, c.Type, fix)
		return nil
	}
	if err := rule.apply(c); err != nil {
		return err
	}
	for _, member := range c.members() {
		c.Members = append(c.Members, member.Spec)
		c.Status = c.Status.Worst(member.Status)
		c.risky = c.risky || member.risky
		for note := range strings.SplitSeq(member.Note, "; ") {
			if member.Status != OK && !strings.Contains(c.Note, note) {
				c.addNote(note)
			}
		}
	}
	return nil
}

func (d *Dialect) ruleFor(env *typeEnv) (*compiledTypeRule, error) {
	i, err := d.nextRule(env, 0)
	if i < 0 {
		return nil, err
	}
	return &d.types[i], nil
}

// nextRule returns the place of the first rule from start on that matches, or -1.
func (d *Dialect) nextRule(env *typeEnv, start int) (int, error) {
	for i := start; i < len(d.types); i++ {
		holds, err := d.types[i].when.Holds(env)
		if err != nil {
			return -1, fmt.Errorf("%s: %w", d.types[i].When.Position, err)
		}
		if holds {
			return i, nil
		}
	}
	return -1, nil
}

// stagedType returns the type in which a cast gets the file's value. A rule that casts and does not name that type
// leaves it to the rules below it, which say how the value would have been stored.
func (d *Dialect) stagedType(c column) (string, error) {
	for i := 0; ; i++ {
		var err error
		if i, err = d.nextRule(&c.typeEnv, i); i < 0 {
			return c.FileType, err
		}
		rule, below := &d.types[i], c
		if err := rule.apply(&below); err != nil {
			return "", err
		}
		namesFileType := rule.FileType.Value != "" || rule.AutoloadType.Value != ""
		if below.FileType != "" && (namesFileType || below.cast == "") {
			return below.FileType, nil
		}
	}
}

func (c *column) addNote(note string) {
	if c.Note != "" {
		c.Note += "; "
	}
	c.Note += note
}

func (r *compiledTypeRule) apply(c *column) (err error) {
	render := func(name string) (text string) {
		if err == nil {
			text, err = r.templates.Render(name, c)
		}
		return strings.TrimSpace(text)
	}
	c.Status = cmp.Or(r.Status, OK)
	c.Holds = r.Holds
	c.TargetType = render("target_type")
	c.AutoloadType = cmp.Or(render("autoload_type"), c.TargetType)
	c.FileType = cmp.Or(render("file_type"), c.AutoloadType)
	c.Note = render("note")
	c.Vars = make(map[string]string, len(r.Vars))
	for _, name := range slices.Sorted(maps.Keys(r.Vars)) {
		c.Vars[name] = render("vars." + name)
	}
	quoted := c.Column
	c.Column = placeholder
	c.cast = render("cast_sql")
	c.Column = quoted
	c.CastSQL = strings.ReplaceAll(c.cast, placeholder, quoted)
	nestedWithLimits := len(c.members()) > 0 && len(c.Holds.Not) > 0
	c.risky = c.Status == Warn && (c.cast == "" || nestedWithLimits)
	size := func(name string) int {
		text := cmp.Or(render(name), "0")
		n, notNumber := strconv.Atoi(text)
		if err == nil && notNumber != nil {
			err = fmt.Errorf("%s: %s gives %q, not a number", r.At, name, text)
		}
		return n
	}
	c.rowBytes, c.pageBytes = size("row_bytes"), size("page_bytes")
	return err
}

// Uncovered lists the canonical kinds for which some column would find no rule.
func (d *Dialect) Uncovered() []schema.Kind {
	var uncovered []schema.Kind
	for _, kind := range schema.Kinds() {
		env := typeEnv{Name: "c", Type: string(kind), Nullable: true, Element: string(schema.String), Format: "parquet"}
		samples := []typeEnv{env, env}
		if kind == schema.Decimal {
			samples[0].Precision, samples[1].Precision = 9, schema.MaxPrecision
		} else if kind.HasLength() {
			samples[1].Length = 10
		}
		if slices.ContainsFunc(samples, d.lacksRule) {
			uncovered = append(uncovered, kind)
		}
	}
	return uncovered
}

func (d *Dialect) lacksRule(env typeEnv) bool {
	rule, _ := d.ruleFor(&env) // a condition that fails covers nothing
	return rule == nil
}
