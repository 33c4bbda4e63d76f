package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// Target holds the attributes that a rule or an override sets. Nil means not set.
type Target struct {
	Type           *string              `yaml:"type"`
	Length         *int                 `yaml:"length"`
	Precision      *int                 `yaml:"precision"`
	Scale          *int                 `yaml:"scale"`
	Nullable       *bool                `yaml:"nullable"`
	Rename         *string              `yaml:"rename"`
	Drop           *bool                `yaml:"drop"`
	Comment        *string              `yaml:"comment"`
	Mask           *string              `yaml:"mask"`
	DecimalSymbol  *string              `yaml:"decimal_symbol"`
	GroupingSymbol *string              `yaml:"grouping_symbol"`
	CurrencySymbol *string              `yaml:"currency_symbol"`
	Locale         *string              `yaml:"locale"`
	TimeZone       *string              `yaml:"time_zone"`
	Trim           *bool                `yaml:"trim"`
	Lenient        *bool                `yaml:"lenient"`
	NullValues     *[]string            `yaml:"null_values"`
	TrueValues     *[]string            `yaml:"true_values"`
	FalseValues    *[]string            `yaml:"false_values"`
	OnMisfit       *schema.MisfitPolicy `yaml:"on_misfit"`
	// Accept lists the codes of warnings that are meant.
	Accept []string `yaml:"accept"`
}

// Override is one export's last word on a column.
type Override struct {
	Target `yaml:",inline"`
	// SQLType gives the column's type in the DDL of the targets that it names.
	SQLType map[string]string `yaml:"sql_type"`
	// Reason is needed to undo the drop of a required profile.
	Reason string `yaml:"reason"`
	// From names the feed's source column that a query has aliased.
	From string `yaml:"from"`
	// At is where the override is written, for findings.
	At schema.Position
}

// Over returns o with the attributes that it does not set taken from base.
func (o Override) Over(base Override) Override {
	for _, a := range attributes {
		if !a.isSet(&o.Target) {
			a.copy(&o.Target, &base.Target)
		}
	}
	if o.SQLType == nil {
		o.SQLType = base.SQLType
	}
	o.From = cmp.Or(o.From, base.From)
	o.Accept = slices.Concat(base.Accept, o.Accept)
	o.Reason = cmp.Or(o.Reason, base.Reason)
	o.At = cmp.Or(o.At, base.At)
	return o
}

// Setting is an attribute and its value, as explain shows it.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// attribute lets merging treat the fields of Target alike, without reflection.
type attribute struct {
	key   string
	isSet func(*Target) bool
	copy  func(to, from *Target)
	text  func(*Target) string
	// suits reports whether the attribute means something for a kind.
	suits func(schema.Kind) bool
}

func (a attribute) doesNothingFor(kind schema.Kind) string {
	return fmt.Sprintf("%s does nothing for the type %s", a.key, kind)
}

func newAttribute[T any](key string, suits func(schema.Kind) bool, field func(*Target) **T) attribute {
	return attribute{
		key:   key,
		suits: suits,
		isSet: func(t *Target) bool { return *field(t) != nil },
		copy:  func(to, from *Target) { *field(to) = *field(from) },
		text: func(t *Target) string {
			if list, isList := any(*field(t)).(*[]string); isList {
				return "[" + strings.Join(*list, ", ") + "]"
			}
			return fmt.Sprint(**field(t))
		},
	}
}

func anyKind(schema.Kind) bool       { return true }
func isDecimal(k schema.Kind) bool   { return k == schema.Decimal }
func takesBools(k schema.Kind) bool  { return k == schema.Bool || k == schema.List }
func takesDigits(k schema.Kind) bool { return k.IsNumber() || k == schema.List }
func takesMask(k schema.Kind) bool   { return takesDigits(k) || k.IsTemporal() }
func takesZone(k schema.Kind) bool   { return k.IsTemporal() || k == schema.List }
func isParsed(k schema.Kind) bool    { return !k.HasLength() }

var attributes = []attribute{
	newAttribute("type", anyKind, func(t *Target) **string { return &t.Type }),
	newAttribute("length", schema.Kind.HasLength, func(t *Target) **int { return &t.Length }),
	newAttribute("precision", isDecimal, func(t *Target) **int { return &t.Precision }),
	newAttribute("scale", isDecimal, func(t *Target) **int { return &t.Scale }),
	newAttribute("nullable", anyKind, func(t *Target) **bool { return &t.Nullable }),
	newAttribute("rename", anyKind, func(t *Target) **string { return &t.Rename }),
	newAttribute("drop", anyKind, func(t *Target) **bool { return &t.Drop }),
	newAttribute("comment", anyKind, func(t *Target) **string { return &t.Comment }),
	newAttribute("mask", takesMask, func(t *Target) **string { return &t.Mask }),
	newAttribute("decimal_symbol", takesDigits, func(t *Target) **string { return &t.DecimalSymbol }),
	newAttribute("grouping_symbol", takesDigits, func(t *Target) **string { return &t.GroupingSymbol }),
	newAttribute("currency_symbol", takesDigits, func(t *Target) **string { return &t.CurrencySymbol }),
	newAttribute("locale", takesMask, func(t *Target) **string { return &t.Locale }),
	newAttribute("time_zone", takesZone, func(t *Target) **string { return &t.TimeZone }),
	newAttribute("trim", anyKind, func(t *Target) **bool { return &t.Trim }),
	newAttribute("lenient", isParsed, func(t *Target) **bool { return &t.Lenient }),
	newAttribute("null_values", anyKind, func(t *Target) **[]string { return &t.NullValues }),
	newAttribute("true_values", takesBools, func(t *Target) **[]string { return &t.TrueValues }),
	newAttribute("false_values", takesBools, func(t *Target) **[]string { return &t.FalseValues }),
	newAttribute("on_misfit", anyKind, func(t *Target) **schema.MisfitPolicy { return &t.OnMisfit }),
}

func (t *Target) settings() (settings []Setting) {
	for _, a := range attributes {
		if a.isSet(t) {
			settings = append(settings, Setting{Key: a.key, Value: a.text(t)})
		}
	}
	return settings
}

// conversion returns base with the conversion attributes that t sets.
func (t *Target) conversion(base schema.Conversion) schema.Conversion {
	if t.Locale != nil || t.DecimalSymbol != nil || t.GroupingSymbol != nil {
		base.DecimalSymbol, base.GroupingSymbol = "", "" // what the user says replaces what was inferred
	}
	assign(&base.Mask, t.Mask)
	assign(&base.DecimalSymbol, t.DecimalSymbol)
	assign(&base.GroupingSymbol, t.GroupingSymbol)
	assign(&base.CurrencySymbol, t.CurrencySymbol)
	assign(&base.Locale, t.Locale)
	assign(&base.TimeZone, t.TimeZone)
	assign(&base.Trim, t.Trim)
	assign(&base.Lenient, t.Lenient)
	assign(&base.NullValues, t.NullValues)
	assign(&base.TrueValues, t.TrueValues)
	assign(&base.FalseValues, t.FalseValues)
	assign(&base.OnMisfit, t.OnMisfit)
	return base
}

func assign[T any](to, from *T) {
	if from != nil {
		*to = *from
	}
}

func isTrue(flag *bool) bool { return flag != nil && *flag }
