package project

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/serverurl"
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

// folderOrigins says where the export in the folder of a name came from. It gives nil if there is none.
type folderOrigins func(name string) *export.Origin

func originsIn(ctx context.Context, root export.Root) folderOrigins {
	return func(name string) *export.Origin {
		found, err := export.Peek(ctx, storedIn(root, name).folder)
		if err != nil || found.Gone {
			return nil
		}
		return found.Source
	}
}

// origins reads no manifest again.
func (s selection) origins() folderOrigins {
	byName := map[string]*export.Origin{}
	for _, folder := range slices.Concat(s.chosen, s.others) {
		if !folder.Gone {
			byName[folder.name] = folder.origin()
		}
	}
	return func(name string) *export.Origin { return byName[name] }
}

// localOrigins are for the commands that must work without the rights to a bucket.
func (p *Project) localOrigins(ctx context.Context) folderOrigins {
	if serverurl.Scheme(p.out) == "" {
		if root, err := p.drivers.OpenRoot(ctx, p.out); err == nil {
			p.closers = append(p.closers, root)
			return originsIn(ctx, root)
		}
	}
	return func(string) *export.Origin { return nil }
}

// nameAfterTargets lets two sources each have a table of one name: such exports take the names of their target
// tables. A published export keeps its name. So does one that has a folder under its target's already, or it would
// move to another whenever the other source is down.
func (p *Project) nameAfterTargets(all []*selected, wanted []string, origins folderOrigins) {
	if p.rules == nil || p.settings.Source != "" {
		return
	}
	uses, isDown := map[string]int{}, map[string]bool{}
	for _, s := range all {
		if s.standing == unlisted {
			isDown[s.entry.from()] = true
		} else {
			uses[strings.ToLower(s.plainName())]++
		}
	}
	isShared := func(s *selected) bool {
		if uses[strings.ToLower(s.name)] > 1 || len(isDown) == 0 {
			return uses[strings.ToLower(s.name)] > 1
		}
		holder := origins(s.name)
		return holder != nil && holder.From != s.entry.from() && isDown[holder.From]
	}
	isKnownAs := func(s *selected, name string) bool {
		isAskedFor := len(p.file.Exports) > 1 && slices.Contains(wanted, name) && uses[strings.ToLower(name)] == 0
		earlier := origins(name)
		return isAskedFor || (earlier != nil && earlier.OwnName == s.name)
	}
	for _, s := range all {
		if s.standing == unlisted || s.published != nil || s.entry.staticName() != "" {
			continue
		}
		if name := p.targetNameOf(s); name != s.name && (isShared(s) || isKnownAs(s, name)) {
			s.ownName, s.name = s.name, name
		}
	}
}

// targetNameOf returns an export's target table, with its schema, before its source has described it.
func (p *Project) targetNameOf(s *selected) string {
	if s.published != nil {
		return qualify(s.published.TargetSchema, s.published.TargetTable)
	}
	fromSettings, _ := p.settings.options() // a fault is reported when the layout is decided
	fromFile := s.entry.optionsFor(s.keys(), s.entry.Options)
	making := decision{Project: p, selected: s, options: fromSettings.over(fromFile)}
	request, _, err := making.request()
	if err != nil {
		return s.name
	}
	request.Table = schema.Table{
		Kind: cmp.Or(s.kind, schema.CSVSource), Schema: s.relation.Schema, Name: cmp.Or(s.relation.Name, s.plainName()),
	}
	name := profile.NameTarget(request)
	return qualify(name.Schema, name.Table)
}
