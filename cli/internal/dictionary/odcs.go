package dictionary

import (
	"io"

	"github.com/typejig/typejig/engine/schema"
)

// contract is a document of the Open Data Contract Standard.
type contract struct {
	APIVersion string           `yaml:"apiVersion"`
	Kind       string           `yaml:"kind"`
	ID         string           `yaml:"id"`
	Name       string           `yaml:"name"`
	Version    string           `yaml:"version"`
	Status     string           `yaml:"status"`
	Schema     []contractObject `yaml:"schema"`
}

type contractObject struct {
	Name         string             `yaml:"name"`
	PhysicalName string             `yaml:"physicalName"`
	LogicalType  string             `yaml:"logicalType"`
	PhysicalType string             `yaml:"physicalType"`
	Description  string             `yaml:"description,omitempty"`
	Custom       []customProperty   `yaml:"customProperties"`
	Properties   []contractProperty `yaml:"properties"`
}

type contractProperty struct {
	Name               string             `yaml:"name,omitempty"`
	LogicalType        string             `yaml:"logicalType"`
	Options            typeOptions        `yaml:"logicalTypeOptions,omitempty"`
	PhysicalType       string             `yaml:"physicalType"`
	Required           bool               `yaml:"required,omitempty"`
	PrimaryKey         bool               `yaml:"primaryKey,omitempty"`
	PrimaryKeyPosition int                `yaml:"primaryKeyPosition,omitempty"`
	Description        string             `yaml:"description,omitempty"`
	Tags               []string           `yaml:"tags,omitempty,flow"`
	Custom             []customProperty   `yaml:"customProperties,omitempty"`
	Properties         []contractProperty `yaml:"properties,omitempty"`
	Items              *contractProperty  `yaml:"items,omitempty"`
}

type typeOptions struct {
	MaxLength int    `yaml:"maxLength,omitempty"`
	Format    string `yaml:"format,omitempty"`
	Timezone  *bool  `yaml:"timezone,omitempty"`
}

type customProperty struct {
	Property string `yaml:"property"`
	Value    string `yaml:"value"`
}

// ODCS writes a first draft of a contract. Its version and status are for its owner to change.
func (d *Dictionary) ODCS(w io.Writer) error {
	c := contract{
		APIVersion: "v3.1.0", Kind: "DataContract", ID: d.name, Name: d.name, Version: "1.0.0", Status: "draft",
	}
	for _, t := range d.tables {
		c.Schema = append(c.Schema, contractObject{
			Name: t.export, PhysicalName: t.qualifiedName(), LogicalType: "object", PhysicalType: "table",
			Description: t.comment, Custom: []customProperty{{Property: "origin", Value: t.origin()}},
			Properties: propertiesOf(t.columns),
		})
	}
	return writeYAML(w, c)
}

func propertiesOf(columns []column) (properties []contractProperty) {
	for _, c := range columns {
		p := contractProperty{
			Name: c.name, PhysicalType: c.typeName, Required: !c.nullable, Description: c.comment, Tags: c.tags,
			PrimaryKey: c.keyPosition > 0, PrimaryKeyPosition: c.keyPosition,
			Custom: []customProperty{{Property: "origin", Value: c.origin}},
		}
		p.LogicalType, p.Options = logicalType(c.canonical)
		if c.redact != "" {
			p.Custom = append(p.Custom, customProperty{Property: "redact", Value: string(c.redact)})
		}
		if members := propertiesOf(c.members); c.canonical.Kind == schema.List {
			p.Items = &members[0]
			p.Items.Name = ""
		} else {
			p.Properties = members
		}
		properties = append(properties, p)
	}
	return properties
}

var formats = map[schema.Kind]string{
	schema.Int8: "i8", schema.Int16: "i16", schema.Int32: "i32", schema.Int64: "i64", schema.Uint64: "u64",
	schema.Float32: "f32", schema.Float64: "f64", schema.UUID: "uuid", schema.Binary: "binary",
}

func logicalType(t schema.Type) (name string, options typeOptions) {
	options.Format = formats[t.Kind]
	switch kind := t.Kind; {
	case kind == schema.Bool:
		return "boolean", options
	case kind.IsInteger():
		return "integer", options
	case kind.IsNumber():
		return "number", options
	case kind == schema.Date, kind == schema.Time:
		return string(kind), options
	case kind.IsTemporal():
		return "timestamp", typeOptions{Timezone: new(kind == schema.TimestampTZ)}
	case kind == schema.List:
		return "array", options
	case kind == schema.Struct:
		return "object", options
	}
	options.MaxLength = t.Length
	return "string", options
}
