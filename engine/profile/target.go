package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Target holds the attributes that a rule or an override sets. Nil means not set.
type Target struct {
	// A canonical type, such as int64, decimal(18,2), string(200), timestamptz, json or uuid.
	Type *string `yaml:"type"`
	// The most characters of text, or bytes of binary. 0 removes the limit.
	Length *int `yaml:"length"`
	// A decimal's digits, those after the point included.
	Precision *int `yaml:"precision"`
	// A decimal's digits after the point.
	Scale *int `yaml:"scale"`
	// Whether NULL is allowed.
	Nullable *bool `yaml:"nullable"`
	// A name, or a template such as {{ .Name | snakecase }}.
	Rename *string `yaml:"rename"`
	// If another column has that name, end it in a hash of the source's name.
	Distinct *bool `yaml:"distinct"`
	// Leave the column out.
	Drop *bool `yaml:"drop"`
	// The column's comment in the DDL.
	Comment *string `yaml:"comment"`
	// Labels such as pii. They add to those of earlier rules.
	Tags []string `yaml:"tags"`
	// How text spells the value: yyyy-MM-dd HH:mm:ss, iso8601, epoch_millis, #,##0.00.
	Mask *string `yaml:"mask"`
	// What starts a number's decimals.
	DecimalSymbol *string `yaml:"decimal_symbol"`
	// What separates a number's thousands.
	GroupingSymbol *string `yaml:"grouping_symbol"`
	// A symbol that may stand beside a number.
	CurrencySymbol *string `yaml:"currency_symbol"`
	// The language of numbers and month names, such as en-US or de.
	Locale *string `yaml:"locale"`
	// The zone between wall times and instants, such as Europe/Berlin.
	TimeZone *string `yaml:"time_zone"`
	// Remove spaces around text first.
	Trim *bool `yaml:"trim"`
	// lower, upper or keep.
	Case *string `yaml:"case"`
	// Hide the values: hash (keyed, so that equal values still join), cover (with asterisks) or none.
	Redact *string `yaml:"redact"`
	// How many characters redact: cover leaves at the end.
	KeepLast *int `yaml:"keep_last"`
	// Forgive other separators, missing zeros and stray spaces, but never a wrong value.
	Lenient *bool `yaml:"lenient"`
	// Text that means NULL.
	NullValues *[]string `yaml:"null_values"`
	// Text that means true. For a bool that becomes text, the first is written.
	TrueValues *[]string `yaml:"true_values"`
	// Text that means false. For a bool that becomes text, the first is written.
	FalseValues *[]string `yaml:"false_values"`
	// What becomes of a value that does not fit: fail, set_null, nearest or quarantine.
	OnMisfit *schema.MisfitPolicy `yaml:"on_misfit"`
	// Codes of warnings that are meant, such as narrowing.
	Accept []string `yaml:"accept"`
}

// Override is one export's last word on a column.
type Override struct {
	Target `yaml:",inline"`
	// The column's SQL type, by target.
	SQLType map[string]string `yaml:"sql_type"`
	// The names of requirements that the column need not meet.
	Waive []string `yaml:"waive"`
	// Why a requirement is waived, or a required profile's drop or redact is undone.
	Reason string `yaml:"reason"`
	// The feed's source column that the query has aliased.
	From string `yaml:"from"`
	// At and Field say where the override is written, for findings.
	At    schema.Position
	Field string `yaml:",field"`
}

func (o Override) place() yamlfile.Place { return yamlfile.Place{Position: o.At, Field: o.Field} }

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
	o.Tags = slices.Concat(base.Tags, o.Tags)
	o.Waive = slices.Concat(base.Waive, o.Waive)
	o.Reason = cmp.Or(o.Reason, base.Reason)
	o.At = cmp.Or(o.At, base.At)
	o.Field = cmp.Or(o.Field, base.Field)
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
func takesText(k schema.Kind) bool   { return k.IsText() || k == schema.List }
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
	newAttribute("distinct", anyKind, func(t *Target) **bool { return &t.Distinct }),
	newAttribute("drop", anyKind, func(t *Target) **bool { return &t.Drop }),
	newAttribute("comment", anyKind, func(t *Target) **string { return &t.Comment }),
	newAttribute("mask", takesMask, func(t *Target) **string { return &t.Mask }),
	newAttribute("decimal_symbol", takesDigits, func(t *Target) **string { return &t.DecimalSymbol }),
	newAttribute("grouping_symbol", takesDigits, func(t *Target) **string { return &t.GroupingSymbol }),
	newAttribute("currency_symbol", takesDigits, func(t *Target) **string { return &t.CurrencySymbol }),
	newAttribute("locale", takesMask, func(t *Target) **string { return &t.Locale }),
	newAttribute("time_zone", takesZone, func(t *Target) **string { return &t.TimeZone }),
	newAttribute("trim", anyKind, func(t *Target) **bool { return &t.Trim }),
	newAttribute("case", takesText, func(t *Target) **string { return &t.Case }),
	newAttribute("redact", anyKind, func(t *Target) **string { return &t.Redact }),
	newAttribute("keep_last", anyKind, func(t *Target) **int { return &t.KeepLast }),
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
	if len(t.Tags) > 0 {
		settings = append(settings, Setting{Key: "tags", Value: "[" + strings.Join(t.Tags, ", ") + "]"})
	}
	return settings
}

// sqlTypeSetting returns sql_type as explain shows it, if it is set.
func (o Override) sqlTypeSetting() []Setting {
	var types []string
	for _, target := range slices.Sorted(maps.Keys(o.SQLType)) {
		types = append(types, target+": "+o.SQLType[target])
	}
	if len(types) == 0 {
		return nil
	}
	return []Setting{{Key: "sql_type", Value: "{" + strings.Join(types, ", ") + "}"}}
}

// conversion returns base with the attributes that t sets for parsing.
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
	if t.OnMisfit != nil {
		base.OnMisfit = lowerCase(*t.OnMisfit)
	}
	return base
}

func assign[T any](to, from *T) {
	if from != nil {
		*to = *from
	}
}

func isTrue(flag *bool) bool { return flag != nil && *flag }

func lowerCase[Keyword ~string](k Keyword) Keyword { return Keyword(strings.ToLower(string(k))) }
