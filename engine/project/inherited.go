package project

import (
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// placeInherited moves each finding about a setting that a table only inherits to where that setting is written.
// Settings are merged before they are checked, so such a finding starts out at the table's own.
func (p *Project) placeInherited(s *selected, findings []schema.Finding) {
	layers := s.layerFields()
	for i, f := range findings {
		own := slices.IndexFunc(layers, func(layer string) bool { return strings.HasPrefix(f.Field, layer+"/") })
		isUnderTables := f.File == p.file.At.File && own >= 0 && own < len(layers)-1
		if !isUnderTables {
			continue
		}
		if _, isOwn := p.file.Outline.Find(f.Field); isOwn {
			continue
		}
		setting := strings.TrimPrefix(f.Field, layers[own])
		for _, broader := range layers[own+1:] {
			if place, isWritten := p.file.Outline.Find(broader + setting); isWritten {
				findings[i].Position, findings[i].Field = place.Position, place.Field
				break
			}
		}
	}
}

// layerFields returns the paths of an export's settings in the project file, the narrowest first.
func (s *selected) layerFields() (fields []string) {
	for _, key := range slices.Backward(s.keys()) {
		if own, isThere := s.entry.Tables[key]; isThere {
			fields = append(fields, own.Field)
		}
	}
	return append(fields, s.entry.Options.Field)
}
