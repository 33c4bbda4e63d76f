package project

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
)

// sourceName is the source's name under sources, or else its database's. For files it is the export's.
func (s *selected) sourceName() string {
	if s.connection != "" || s.kind == "" {
		return cmp.Or(s.connection, s.plainName())
	}
	if u, err := url.Parse(s.source); err == nil && strings.Contains(s.source, "://") {
		return cmp.Or(strings.Trim(u.Path, "/"), string(s.kind))
	}
	return fileExportName(s.source)
}

// nameAfterTargets lets two sources each have a table of one name: such exports take the names of their target
// tables. A published export keeps its name. So does one that isKnown under its target's already, or it would move
// to another folder for as long as the other source is down.
func (p *Project) nameAfterTargets(all []*selected, isKnown func(name string) bool) {
	if len(p.file.Exports) < 2 || p.rules == nil {
		return
	}
	uses := map[string]int{}
	for _, s := range all {
		if s.standing != unlisted {
			uses[strings.ToLower(s.plainName())]++
		}
	}
	for _, s := range all {
		if s.standing == unlisted || s.published != nil || s.entry.staticName() != "" {
			continue
		}
		isShared := uses[strings.ToLower(s.name)] > 1
		if name := p.targetNameOf(s); name != s.name && (isShared || isKnown(name)) {
			s.ownName, s.name = s.name, name
		}
	}
}

// targetNameOf returns an export's target table, with its schema, before its source has described it.
func (p *Project) targetNameOf(s *selected) string {
	fromSettings, _ := p.settings.options() // a fault is reported when the layout is decided
	fromFile := s.entry.optionsFor(s.keys(), s.entry.Options)
	making := decision{Project: p, selected: s, options: fromSettings.over(fromFile)}
	request, _, err := making.request()
	if err != nil {
		return s.name
	}
	request.Table = schema.Table{
		Kind: cmp.Or(s.kind, schema.CSVSource), Schema: s.relation.Schema, Name: cmp.Or(s.relation.Name, s.name),
	}
	name := profile.NameTarget(request)
	return qualify(name.Schema, name.Table)
}
