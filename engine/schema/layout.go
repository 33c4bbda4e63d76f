package schema

import (
	"encoding/json"
	"maps"
	"slices"
)

// Layout is the effective shape of an export: what its files, DDL and load SQL share.
type Layout struct {
	Source  Table
	Columns []Mapping
	// PrimaryKey has effective names. It is empty when a key column was dropped.
	PrimaryKey []string
	// Constraints are nil where they are not known.
	Constraints *Constraints
}

// Mapping is an effective column, and how it is made from its source column.
type Mapping struct {
	Source     Column
	Name       string
	Type       Type
	Nullable   bool
	Comment    string
	Fidelity   Fidelity
	Conversion Conversion
	// SQLType replaces the template's type for the targets that it names.
	SQLType map[string]string
	// DecidedBy names the rule or override that set each attribute.
	DecidedBy map[string]string
	// Members map the kept fields of a struct, or the element of a list.
	Members []Mapping
	// Tags are sorted.
	Tags []string
	// Added is set for a column that the source does not have.
	Added *Addition
	// MayHoldHidden is set for a list or struct that is read from JSON, where a misfit may have keys that a rule hides.
	MayHoldHidden bool
	// DroppedFields are those of a declared struct that Members leave out, and that the source's type lacks.
	DroppedFields []string
}

// Unchanged returns the mapping that exports c as it is.
func Unchanged(c Column) Mapping {
	m := Mapping{
		Source: c, Name: c.Name, Type: c.Type, Nullable: c.Nullable, Comment: c.Comment,
		Fidelity: c.Type.Fidelity().Worst(c.Fidelity), Conversion: c.Spelling,
	}
	for _, member := range c.Members() {
		m.Members = append(m.Members, Unchanged(member))
	}
	return m
}

// MisfitPolicy says what becomes of a value that its type cannot hold exactly.
type MisfitPolicy string

// The policies. The zero value fails.
const (
	Fail    MisfitPolicy = "fail"
	SetNull MisfitPolicy = "set_null"
	Nearest MisfitPolicy = "nearest"
	// Quarantine changes no value: it sets the whole row aside.
	Quarantine MisfitPolicy = "quarantine"
)

// Alters reports whether p lets a changed value through.
func (p MisfitPolicy) Alters() bool { return p == SetNull || p == Nearest }

// Conversion holds the settings that turn source values into the effective type.
type Conversion struct {
	Mask           string       `json:"mask,omitempty"`
	DecimalSymbol  string       `json:"decimal_symbol,omitempty"`
	GroupingSymbol string       `json:"grouping_symbol,omitempty"`
	CurrencySymbol string       `json:"currency_symbol,omitempty"`
	Locale         string       `json:"locale,omitempty"`
	TimeZone       string       `json:"time_zone,omitempty"`
	Trim           bool         `json:"trim,omitempty"`
	Lenient        bool         `json:"lenient,omitempty"`
	NullValues     []string     `json:"null_values,omitempty"`
	TrueValues     []string     `json:"true_values,omitempty"`
	FalseValues    []string     `json:"false_values,omitempty"`
	OnMisfit       MisfitPolicy `json:"on_misfit,omitempty"`

	// Via, if set, is the type that the settings above give. The column then holds the text of such a value,
	// as the settings below rewrite it.
	Via *Type `json:"via,omitempty"`
	// TrueText and FalseText are written for a bool, if they differ.
	TrueText  string     `json:"true_text,omitempty"`
	FalseText string     `json:"false_text,omitempty"`
	Case      LetterCase `json:"case,omitempty"`
	Redact    Redaction  `json:"redact,omitempty"`
	KeepLast  int        `json:"keep_last,omitempty"`
	// KeyFingerprint is that of the key of a Hash.
	KeyFingerprint string `json:"redact_key_fingerprint,omitempty"`
}

// LetterCase is the case that text is given.
type LetterCase string

// The cases. The zero value keeps text as it is.
const (
	LowerCase LetterCase = "lower"
	UpperCase LetterCase = "upper"
)

// Settings returns "key: value", as in YAML and sorted by key, for each setting that c has and wanted accepts.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func (c Conversion) Settings(wanted func(key string) bool) (settings []string) {
	var values map[string]json.RawMessage
	text, _ := json.Marshal(c) // it is plain data
	_ = json.Unmarshal(text, &values)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if wanted(key) {
			settings = append(settings, key+": "+string(values[key]))
		}
	}
	return settings
}
