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
type file struct {
	Version          *int                      `yaml:"version"`
	Sources          map[string]sourceEntry    `yaml:"sources"`
	DefaultProfiles  []yamlfile.Text           `yaml:"default_profiles"`
	RequiredProfiles []yamlfile.Text           `yaml:"required_profiles"`
	ProfilePaths     []yamlfile.Text           `yaml:"profile_paths"`
	TemplatePaths    []yamlfile.Text           `yaml:"template_paths"`
	Out              string                    `yaml:"out"`
	Parallel         int                       `yaml:"parallel"`
	PartSize         string                    `yaml:"part_size"`
	Catalog          string                    `yaml:"catalog"`
	Policy           policyEntry               `yaml:"policy"`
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
	Location       string           `yaml:"location"`
	Schema         string           `yaml:"schema"`
	IdentifierCase dialect.Case     `yaml:"identifier_case"`
	IfExists       dialect.IfExists `yaml:"if_exists"`
	TableOptions   tableOptions     `yaml:"table_options"`
	At             schema.Position
}

// tableOptions holds each option's SQL; a list is joined with commas.
type tableOptions map[string][]string

// entry is an item of exports. It stands for one export, or for one a table or file.
type entry struct {
	Name    string                   `yaml:"name"`
	Source  yamlfile.Text            `yaml:"source,raw"`
	Table   []string                 `yaml:"table"`
	Query   string                   `yaml:"query"`
	Feed    string                   `yaml:"feed"`
	Exclude []string                 `yaml:"exclude"`
	Views   bool                     `yaml:"views"`
	Tables  map[string]exportOptions `yaml:"tables"`
	Read    duckdb.Options           `yaml:"read"`
	Options exportOptions            `yaml:",inline"`
}

// exportOptions are the keys that an entry sets for all its tables, and tables for one.
type exportOptions struct {
	Profiles        []yamlfile.Text             `yaml:"profiles"`
	Columns         map[string]profile.Override `yaml:"columns"`
	Where           string                      `yaml:"where"`
	Namespace       string                      `yaml:"namespace"`
	Mode            string                      `yaml:"mode"`
	ChunkByKey      []string                    `yaml:"chunk_by_key"`
	ChunkRows       int                         `yaml:"chunk_rows"`
	Parallel        int                         `yaml:"parallel"`
	PartSize        string                      `yaml:"part_size"`
	FileFormat      string                      `yaml:"file_format"`
	Compression     string                      `yaml:"compression"`
	SpreadsheetSafe *bool                       `yaml:"spreadsheet_safe"`
	TargetTable     string                      `yaml:"target_table"`
	TableOptions    map[string]tableOptions     `yaml:"table_options"`
	At              schema.Position
}

func readFile(path string) (f file, err error) {
	data, err := yamlfile.ReadPath(path)
	if err != nil {
		return f, err
	}
	return parseFile(path, data)
}

func init() {
	yamlfile.Schemas["project"] = func() *yamlfile.Schema { return yamlfile.SchemaOf[file](help.Of) }
}

func parseFile(path string, data []byte) (f file, err error) {
	expand := func(value string) (string, error) { return expandVariables(value, nil) }
	if err := yamlfile.Decode(path, data, &f, expand); err != nil {
		return f, err
	}
	if f.Version != nil && *f.Version != fileVersion {
		return f, fmt.Errorf("%s: version %d is not one that this typejig reads: write version: %d, or upgrade", f.At, *f.Version, fileVersion)
	}
	return f, nil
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
