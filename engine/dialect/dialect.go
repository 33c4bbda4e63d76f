package dialect

import (
	"errors"
	"fmt"
	"maps"
	"text/template"

	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Dialect is a compiled template.
type Dialect struct {
	Name        string
	Description string
	Aliases     []string
	// Proof says how the built-in's SQL was tested: executed, analyzed or
	// parsed. It is empty for a dialect that a project has changed.
	Proof string

	names      naming
	limits     limits
	options    map[string]string
	native     []compiledNativeRule
	types      []compiledTypeRule
	sqlTypes   []sandbox.Condition[sqlTypeEnv]
	statements *sandbox.Templates
}

func compile(name string, f file) (*Dialect, error) {
	d := &Dialect{
		Name:        name,
		Description: f.Description,
		Aliases:     f.Aliases,
		Proof:       f.Proof,
		limits:      f.Limits,
		options:     f.TableOptions,
	}
	var err error
	if d.names, err = newNaming(f.Identifiers, f.Literals); err != nil {
		return nil, err
	}
	funcs := template.FuncMap{
		"identifier": d.names.quote,
		"literal":    d.names.literal,
	}
	var errs []error
	for _, rule := range f.Native {
		compiled, err := compileNativeRule(rule)
		d.native = append(d.native, compiled)
		errs = append(errs, err)
	}
	for _, rule := range f.Types {
		compiled, err := compileTypeRule(rule, funcs)
		d.types = append(d.types, compiled)
		errs = append(errs, err)
	}
	for _, source := range f.SQLTypes {
		condition, err := compileCondition[sqlTypeEnv](source)
		d.sqlTypes = append(d.sqlTypes, condition)
		errs = append(errs, err)
	}
	d.statements, err = sandbox.ParseTemplates(f.Statements, funcs)
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, err
	}
	return d, nil
}

// TableOptions describes each option that a Table may set, by name.
func (d *Dialect) TableOptions() map[string]string { return maps.Clone(d.options) }

func compileCondition[Env any](source yamlfile.Text) (sandbox.Condition[Env], error) {
	condition, err := sandbox.Compile[Env](source.Value)
	if err != nil {
		err = fmt.Errorf("%s: %w", source.Position, err)
	}
	return condition, err
}
