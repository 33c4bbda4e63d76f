package yamlfile

import (
	"reflect"
	"strings"

	"github.com/typejig/typejig/internal/help"
)

// Schema is a JSON Schema.
type Schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type"`
	Pattern     string             `json:"pattern,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	// Additional is false, or the Schema of a map's values.
	Additional any `json:"additionalProperties,omitempty"`
}

// SchemaOf describes the files that Decode reads into a T.
func SchemaOf[T any]() *Schema {
	s := schemaOf(reflect.TypeFor[T]())
	s.Dialect = "http://json-schema.org/draft-07/schema#"
	return s
}

func schemaOf(t reflect.Type) *Schema {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return schemaOf(t.Elem())
	case kind == reflect.String || t == textType: // any scalar is taken as it was typed
		return &Schema{Type: []string{"string", "number", "boolean", "null"}}
	case kind == reflect.Bool:
		return &Schema{Type: []string{"boolean", "string"}, Pattern: `^(true|false)$|\$\{`}
	case kind == reflect.Int:
		return &Schema{Type: []string{"integer", "string"}, Pattern: `^-?\d+$|\$\{`}
	case kind == reflect.Map:
		return &Schema{Type: []string{"object", "null"}, Additional: schemaOf(t.Elem())}
	case kind == reflect.Slice: // a single value is a list of one
		item := schemaOf(t.Elem())
		list := *item
		list.Type, list.Items = append([]string{"array"}, item.Type...), item
		return &list
	}
	s := &Schema{Type: []string{"object", "null"}, Properties: map[string]*Schema{}, Additional: false}
	s.addFields(t)
	return s
}

func (s *Schema) addFields(t reflect.Type) {
	for field := range t.Fields() {
		switch name, option, _ := strings.Cut(field.Tag.Get("yaml"), ","); {
		case option == "inline":
			s.addFields(field.Type)
		case name != "":
			s.Properties[name] = schemaOf(field.Type)
			s.Properties[name].Description = help.Of(t, field.Name)
		}
	}
}

// Schemas are registered by the packages that own each sort of file, so that its Go type can stay private.
var Schemas = map[string]func() *Schema{}
