// Package project turns a project file and the command line into exports: each
// one a source table with its effective layout, findings and target plans.
package project

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/typejig/typejig/drivers/duckdb"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/help"
	"github.com/typejig/typejig/internal/yamlfile"
)

const fileVersion = 1

// file is typejig.yaml. The URLs of sources are expanded only when they are
// used, so that a command needs no secret for a server that it does not reach.
// Keys that are tagged late do not matter to a load, which may lack their variables.
type file struct {
	Version          *int                      `yaml:"version"`
	Sources          map[string]sourceEntry    `yaml:"sources"`
	DefaultProfiles  []yamlfile.Text           `yaml:"default_profiles,late"`
	RequiredProfiles []yamlfile.Text           `yaml:"required_profiles,late"`
	ProfilePaths     []yamlfile.Text           `yaml:"profile_paths,late"`
	TemplatePaths    []yamlfile.Text           `yaml:"template_paths"`
	Out              string                    `yaml:"out"`
	Parallel         int                       `yaml:"parallel,late"`
	PartSize         string                    `yaml:"part_size,late"`
	Catalog          string                    `yaml:"catalog,late"`
	MaxShrink        yamlfile.Text             `yaml:"max_shrink"`
	Policy           policyEntry               `yaml:"policy,late"`
	Targets          map[string]targetSettings `yaml:"targets"`
	Exports          []entry                   `yaml:"exports"`
	At               schema.Position
}

type sourceEntry struct {
	URL yamlfile.Text `yaml:"url,raw"`
}

type policyEntry struct {
	Lossy       yamlfile.Text `yaml:"lossy"`
	Unsupported yamlfile.Text `yaml:"unsupported"`
}

type targetSettings struct {
	Location       string           `yaml:"location,late"`
	Schema         yamlfile.Text    `yaml:"schema,late"`
	IdentifierCase dialect.Case     `yaml:"identifier_case"`
	IfExists       dialect.IfExists `yaml:"if_exists"`
	TableOptions   tableOptions     `yaml:"table_options"`
	At             schema.Position
}

// tableOptions holds each option's SQL; a list is joined with commas.
type tableOptions map[string][]string

// entry is an item of exports. It stands for one export, or for one a table or file.
type entry struct {
	Name       string                   `yaml:"name"`
	Source     yamlfile.Text            `yaml:"source,raw"`
	Table      []string                 `yaml:"table"`
	Query      string                   `yaml:"query,late"`
	Feed       string                   `yaml:"feed,late"`
	Exclude    []string                 `yaml:"exclude"`
	Views      bool                     `yaml:"views"`
	OmitSchema []string                 `yaml:"omit_schema,late"`
	Tables     map[string]exportOptions `yaml:"tables"`
	Read       duckdb.Options           `yaml:"read,late"`
	Options    exportOptions            `yaml:",inline"`

	// hasNamedSource is set if Source is a key of the project's sources.
	hasNamedSource bool
}

// exportOptions are the keys that an entry sets for all its tables, and tables for one.
type exportOptions struct {
	Profiles        []yamlfile.Text             `yaml:"profiles,late"`
	Columns         map[string]profile.Override `yaml:"columns,late"`
	Where           yamlfile.Text               `yaml:"where,late"`
	Namespace       string                      `yaml:"namespace,late"`
	Mode            string                      `yaml:"mode,late"`
	ChunkByKey      []string                    `yaml:"chunk_by_key,late"`
	ChunkRows       int                         `yaml:"chunk_rows,late"`
	Parallel        int                         `yaml:"parallel,late"`
	PartSize        string                      `yaml:"part_size,late"`
	FileFormat      string                      `yaml:"file_format,late"`
	Compression     string                      `yaml:"compression,late"`
	SpreadsheetSafe *bool                       `yaml:"spreadsheet_safe,late"`
	MinRows         *int                        `yaml:"min_rows,late"`
	MaxShrink       yamlfile.Text               `yaml:"max_shrink"`
	TargetTable     string                      `yaml:"target_table,late"`
	TableOptions    map[string]tableOptions     `yaml:"table_options,late"`
	At              schema.Position
}

func init() {
	yamlfile.Schemas["project"] = func() *yamlfile.Schema { return yamlfile.SchemaOf[file](help.Of) }
}

// parseFile reports the variables that are not set in late keys apart from its other errors.
func parseFile(path string, data []byte) (f file, unset, err error) {
	expand := func(value string) (string, error) { return expandVariables(value, nil) }
	if unset, err = yamlfile.DecodeLate(path, data, &f, expand); err != nil {
		return f, unset, err
	}
	if f.Version != nil && *f.Version != fileVersion {
		return f, unset, fmt.Errorf("%s: version %d is not one that this typejig reads: write version: %d, or upgrade",
			f.At, *f.Version, fileVersion)
	}
	for i, e := range f.Exports {
		_, f.Exports[i].hasNamedSource = f.Sources[e.Source.Value]
	}
	return f, unset, nil
}

var variable = regexp.MustCompile(`\$?\$\{(\w+)\}`)

// expandVariables replaces ${NAME} from the environment; $${NAME} is that text
// itself. Adapt, if given, sees each value with the text on either side of it.
func expandVariables(text string, adapt func(before, value, after string) string) (string, error) {
	var expanded strings.Builder
	done := 0
	for _, at := range variable.FindAllStringSubmatchIndex(text, -1) {
		name := text[at[2]:at[3]]
		value, isSet := os.LookupEnv(name)
		switch {
		case strings.HasPrefix(text[at[0]:], "$$"):
			value = "${" + name + "}"
		case !isSet:
			return "", fmt.Errorf("the environment variable %s is not set", name)
		case adapt != nil:
			value = adapt(text[:at[0]], value, text[at[1]:])
		}
		expanded.WriteString(text[done:at[0]] + value)
		done = at[1]
	}
	return expanded.String() + text[done:], nil
}

func (p policyEntry) resolve() (profile.Policy, error) {
	for _, choice := range []yamlfile.Text{p.Lossy, p.Unsupported} {
		if choice.Value != "" && choice.Value != "warn" && choice.Value != "fail" {
			return profile.Policy{}, fmt.Errorf("%s: a policy is warn or fail, not %q", choice.Position, choice.Value)
		}
	}
	return profile.Policy{FailLossy: p.Lossy.Value == "fail", AllowUnsupported: p.Unsupported.Value == "warn"}, nil
}
