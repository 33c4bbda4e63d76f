package project

import (
	"errors"
	"fmt"
	"strings"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/suggest"
)

func qualified(r export.Relation) string { return r.Schema + "." + r.Name }

func chooseRelations(all []export.Relation, e entry) ([]export.Relation, error) {
	excluded, err := pattern.Compile(e.Exclude...)
	if err != nil {
		return nil, err
	}
	var chosen []export.Relation
	taken := map[export.Relation]bool{}
	for _, name := range e.tables() {
		found, err := findRelations(all, name, e.Views)
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			if !taken[r] && !excluded.Match(r.Name) && !excluded.Match(qualified(r)) {
				chosen = append(chosen, r)
				taken[r] = true
			}
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("exclude leaves no table")
	}
	return chosen, nil
}

func findRelations(all []export.Relation, name string, views bool) ([]export.Relation, error) {
	r, err := findRelation(all, name)
	if pattern.IsLiteral(name) || err == nil {
		return []export.Relation{r}, err
	}
	set, err := pattern.Compile(name)
	if err != nil {
		return nil, err
	}
	namesSchema := strings.Contains(name, ".")
	found := keep(all, func(r export.Relation) bool {
		matches := (!r.Elsewhere && set.Match(r.Name)) || (namesSchema && set.Match(qualified(r)))
		return matches && !r.Partition && (views || !r.View)
	})
	if len(found) == 0 {
		return nil, fmt.Errorf("no table that this user may read matches %q "+
			"(a pattern leaves out views, unless views is set)", name)
	}
	return found, nil
}

// findRelation tries ever looser readings of a name, and takes the first that fits one table.
func findRelation(all []export.Relation, name string) (export.Relation, error) {
	bare := strings.NewReplacer(`"`, "", "`", "").Replace(name)
	for _, fits := range []func(r export.Relation) bool{
		func(r export.Relation) bool { return r.Unqualified && r.Name == name },
		func(r export.Relation) bool { return qualified(r) == name },
		func(r export.Relation) bool { return (r.Unqualified && r.Name == bare) || qualified(r) == bare },
		func(r export.Relation) bool {
			return (r.Unqualified && strings.EqualFold(r.Name, bare)) || strings.EqualFold(qualified(r), bare)
		},
		func(r export.Relation) bool { return !r.Elsewhere && strings.EqualFold(r.Name, bare) },
	} {
		switch found := keep(all, fits); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return export.Relation{}, fmt.Errorf("the table %q could be %q or %q: write one of those",
				name, qualified(found[0]), qualified(found[1]))
		}
	}
	var known []string
	for _, r := range all {
		if r.Unqualified && !strings.Contains(name, ".") {
			known = append(known, r.Name)
		} else if !r.Elsewhere || strings.Contains(name, ".") {
			known = append(known, qualified(r))
		}
	}
	hint := suggest.Hint(name, known)
	return export.Relation{}, fmt.Errorf("there is no table %q that this user may read: %s", name, hint)
}
