package dialect

import (
	"cmp"
	"maps"
	"slices"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// file is a dialect template as it is written.
type file struct {
	Description  string                   `yaml:"description"`
	Extends      yamlfile.Text            `yaml:"extends"`
	Aliases      []string                 `yaml:"aliases"`
	Proof        string                   `yaml:"proof"`
	Identifiers  identifierRules          `yaml:"identifiers"`
	Literals     literalRules             `yaml:"literals"`
	Limits       limits                   `yaml:"limits"`
	TableOptions map[string]string        `yaml:"table_options"`
	Native       []nativeRule             `yaml:"native"`
	Types        []typeRule               `yaml:"types"`
	SQLTypes     []yamlfile.Text          `yaml:"sql_types"`
	Statements   map[string]yamlfile.Text `yaml:"statements"`
}

func init() { yamlfile.Schemas["template"] = yamlfile.SchemaOf[file] }

type identifierRules struct {
	Quote          string            `yaml:"quote"`
	CloseQuote     string            `yaml:"close_quote"`
	Escapes        map[string]string `yaml:"escapes"`
	Case           yamlfile.Text     `yaml:"case"`
	MaxLength      *int              `yaml:"max_length"`
	MaxTableLength *int              `yaml:"max_table_length"`
	LengthInBytes  *bool             `yaml:"length_in_bytes"`
	Forbidden      *yamlfile.Text    `yaml:"forbidden"`
	ForbiddenTable *yamlfile.Text    `yaml:"forbidden_table"`
	Doubtful       *doubtfulNames    `yaml:"doubtful"`
}

// doubtfulNames are those of columns that a target takes, but may not load rightly.
type doubtfulNames struct {
	Pattern yamlfile.Text `yaml:"pattern"`
	Note    string        `yaml:"note"`
}

type literalRules struct {
	Prefix  *string           `yaml:"prefix"`
	Escapes map[string]string `yaml:"escapes"`
}

type limits struct {
	Columns   *int `yaml:"columns"`
	RowBytes  *int `yaml:"row_bytes"`
	PageBytes *int `yaml:"page_bytes"`
	KeyBytes  *int `yaml:"key_bytes"`
}

type nativeRule struct {
	When     yamlfile.Text   `yaml:"when"`
	Type     yamlfile.Text   `yaml:"type"`
	Fidelity schema.Fidelity `yaml:"fidelity"`
	Warning  string          `yaml:"warning"`
	Fix      string          `yaml:"fix"`
	Examples []string        `yaml:"examples"`
	ReadAs   readAs          `yaml:"read_as"`
	At       schema.Position
}

// readAs is the SQL that gives a native type's values as JSON or as bytes.
type readAs struct {
	JSON   string `yaml:"json"`
	Binary string `yaml:"binary"`
}

type typeRule struct {
	When         yamlfile.Text            `yaml:"when"`
	TargetType   yamlfile.Text            `yaml:"target_type"`
	AutoloadType yamlfile.Text            `yaml:"autoload_type"`
	FileType     yamlfile.Text            `yaml:"file_type"`
	Status       Status                   `yaml:"status"`
	Note         yamlfile.Text            `yaml:"note"`
	CastSQL      yamlfile.Text            `yaml:"cast_sql"`
	RowBytes     yamlfile.Text            `yaml:"row_bytes"`
	PageBytes    yamlfile.Text            `yaml:"page_bytes"`
	Holds        Range                    `yaml:"holds"`
	Vars         map[string]yamlfile.Text `yaml:"vars"`
	At           schema.Position
}

// over returns f laid over base: its rules come first, and its other keys replace the base's.
func (f file) over(base file) file {
	ids, baseIDs := &f.Identifiers, base.Identifiers
	if ids.Quote == "" {
		ids.Quote = baseIDs.Quote
		ids.CloseQuote = cmp.Or(ids.CloseQuote, baseIDs.CloseQuote)
		if ids.Escapes == nil {
			ids.Escapes = baseIDs.Escapes
		}
	}
	ids.Case = cmp.Or(ids.Case, baseIDs.Case)
	ids.MaxLength = cmp.Or(ids.MaxLength, baseIDs.MaxLength)
	ids.MaxTableLength = cmp.Or(ids.MaxTableLength, baseIDs.MaxTableLength)
	ids.LengthInBytes = cmp.Or(ids.LengthInBytes, baseIDs.LengthInBytes)
	ids.Forbidden = cmp.Or(ids.Forbidden, baseIDs.Forbidden)
	ids.ForbiddenTable = cmp.Or(ids.ForbiddenTable, baseIDs.ForbiddenTable)
	ids.Doubtful = cmp.Or(ids.Doubtful, baseIDs.Doubtful)
	f.Literals.Prefix = cmp.Or(f.Literals.Prefix, base.Literals.Prefix)
	if f.Literals.Escapes == nil {
		f.Literals.Escapes = base.Literals.Escapes
	}
	f.Limits.Columns = cmp.Or(f.Limits.Columns, base.Limits.Columns)
	f.Limits.RowBytes = cmp.Or(f.Limits.RowBytes, base.Limits.RowBytes)
	f.Limits.PageBytes = cmp.Or(f.Limits.PageBytes, base.Limits.PageBytes)
	f.Limits.KeyBytes = cmp.Or(f.Limits.KeyBytes, base.Limits.KeyBytes)
	f.Native = slices.Concat(f.Native, base.Native)
	f.Types = slices.Concat(f.Types, base.Types)
	f.SQLTypes = slices.Concat(f.SQLTypes, base.SQLTypes)
	f.TableOptions = overlay(f.TableOptions, base.TableOptions)
	f.Statements = overlay(f.Statements, base.Statements)
	return f
}

func overlay[V any](top, base map[string]V) map[string]V {
	merged := map[string]V{}
	maps.Copy(merged, base)
	maps.Copy(merged, top)
	return merged
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		return *pointer
	}
	return value
}
