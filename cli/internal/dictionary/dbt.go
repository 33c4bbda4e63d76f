package dictionary

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strings"
)

// The keys are those of dbt 1.10 and later, which has tags and meta under config.

type dbtFile struct {
	Version int          `yaml:"version"`
	Sources []*dbtSource `yaml:"sources"`
}

type dbtSource struct {
	Name     string     `yaml:"name"`
	Database string     `yaml:"database,omitempty"`
	Schema   string     `yaml:"schema,omitempty"`
	Loader   string     `yaml:"loader"`
	Quoting  dbtQuoting `yaml:"quoting"`
	Tables   []dbtTable `yaml:"tables"`
}

type dbtTable struct {
	Name        string      `yaml:"name"`
	Description string      `yaml:"description,omitempty"`
	Config      dbtConfig   `yaml:"config"`
	Columns     []dbtColumn `yaml:"columns"`
}

// dbtQuoting is always on, because the DDL quotes every name.
type dbtQuoting struct {
	Schema     bool `yaml:"schema"`
	Identifier bool `yaml:"identifier"`
}

type dbtColumn struct {
	Name        string    `yaml:"name"`
	DataType    string    `yaml:"data_type"`
	Description string    `yaml:"description,omitempty"`
	Quote       bool      `yaml:"quote,omitempty"`
	Config      dbtConfig `yaml:"config"`
}

type dbtConfig struct {
	Tags []string `yaml:"tags,omitempty,flow"`
	Meta dbtMeta  `yaml:"meta"`
}

type dbtMeta struct {
	Origin     string `yaml:"origin"`
	PrimaryKey bool   `yaml:"primary_key,omitempty"`
	Redact     string `yaml:"redact,omitempty"`
}

// DBT writes a sources.yml, with a source for each schema. Tables without one go under the project's name.
func (d *Dictionary) DBT(w io.Writer) error {
	file := dbtFile{Version: 2}
	bySchema := map[string]*dbtSource{}
	for _, t := range d.tables {
		if bySchema[t.schema] == nil {
			bySchema[t.schema] = d.newSource(t.schema, file.Sources)
			file.Sources = append(file.Sources, bySchema[t.schema])
		}
		source := bySchema[t.schema]
		source.Tables = append(source.Tables, t.forDBT())
	}
	return writeYAML(w, file)
}

var notInName = regexp.MustCompile(`\W`)

func (d *Dictionary) newSource(qualified string, others []*dbtSource) *dbtSource {
	source := &dbtSource{Name: notInName.ReplaceAllString(cmp.Or(qualified, d.name), "_"), Loader: "typejig"}
	for slices.ContainsFunc(others, func(other *dbtSource) bool { return other.Name == source.Name }) {
		source.Name += "_"
	}
	source.Schema = plain(qualified)
	source.Quoting = dbtQuoting{Schema: qualified != "", Identifier: true}
	if database, schemaName, hasBoth := strings.Cut(qualified, "."); hasBoth {
		source.Database, source.Schema = plain(database), plain(schemaName)
	}
	return source
}

func (t table) forDBT() dbtTable {
	written := dbtTable{
		Name: plain(t.name), Description: plain(t.comment),
		Config: dbtConfig{Meta: dbtMeta{Origin: plain(t.origin())}},
	}
	for _, top := range t.columns {
		for i, c := range flattened([]column{top}, "") {
			isField := i > 0
			written.Columns = append(written.Columns, c.forDBT(!isField))
		}
	}
	return written
}

func (c column) forDBT(quote bool) dbtColumn {
	config := dbtConfig{Meta: dbtMeta{Origin: plain(c.origin), PrimaryKey: c.keyPosition > 0, Redact: string(c.redact)}}
	for _, tag := range c.tags {
		config.Tags = append(config.Tags, plain(tag))
	}
	return dbtColumn{
		Name: plain(c.name), DataType: plain(c.typeName), Description: plain(c.comment), Quote: quote, Config: config,
	}
}

var jinjaStart = regexp.MustCompile(`\{[{%#]+`)

// plain keeps dbt from running a user's words, as it takes every value for a Jinja template.
func plain(words string) string { return jinjaStart.ReplaceAllString(words, `{{ '$0' }}`) }
