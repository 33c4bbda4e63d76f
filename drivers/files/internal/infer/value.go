package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// maxFields is where an object is taken for a map with keys of its own, and stays JSON.
const maxFields = 1000

type sorts uint8

const (
	isBool sorts = 1 << iota
	isNumber
	isString
	isArray
	isObject
)

var natives = map[sorts]string{
	0:        Empty,
	isBool:   "boolean",
	isNumber: "number",
	isString: "string",
	isArray:  "array",
	isObject: "object",
}

// value is what is known of the JSON values at one path.
type value struct {
	sorts   sorts
	numbers numbers
	moments moments
	element *value
	fields  map[string]*field
	// inOrder has the fields as they were first met, which is how most objects have them.
	inOrder []*field
	// irregular is set for objects that no struct holds.
	irregular bool
}

type field struct {
	value
	key string
	// place is the latest at which the key has stood, which orders the fields whatever the rows' order.
	place      int
	lastObject int64
}

func (v *value) native() string { return cmp.Or(natives[v.sorts], "mixed") }

// find returns the field of a key that stands at a place, or nil.
func (v *value) find(key []byte, place int) *field {
	if place < len(v.inOrder) && v.inOrder[place].key == string(key) {
		return v.inOrder[place]
	}
	return v.fields[string(key)]
}

func (v *value) keys() []string {
	return slices.SortedFunc(maps.Keys(v.fields), func(a, b string) int {
		return cmp.Or(v.fields[a].place-v.fields[b].place, strings.Compare(a, b))
	})
}

func (v *value) column(rules *Rules) schema.Column {
	switch v.sorts {
	case 0:
		return typed(schema.String)
	case isBool:
		return typed(schema.Bool)
	case isNumber:
		return v.numbers.typedColumn()
	case isString:
		if c, found := v.moments.column(rules); found {
			return c
		}
		return typed(schema.String)
	case isArray:
		return schema.Column{Type: schema.ListOf(v.element.column(rules).Type)}
	case isObject:
		return v.structColumn(rules)
	}
	return typed(schema.JSON)
}

func (v *value) structColumn(rules *Rules) schema.Column {
	if v.irregular || len(v.fields) == 0 || len(v.fields) > maxFields {
		return typed(schema.JSON)
	}
	c, taken := typed(schema.Struct), map[string]bool{"": true}
	for _, key := range v.keys() {
		if taken[strings.ToLower(key)] { // warehouses ignore case
			return typed(schema.JSON)
		}
		taken[strings.ToLower(key)] = true
		c.Type.Fields = append(c.Type.Fields, schema.Field{Name: key, Type: v.fields[key].column(rules).Type})
	}
	return c
}

// appendKeys lists the keys at every depth, whatever type the value gets.
func (v *value) appendKeys(keys []schema.Key, path string, rules *Rules) []schema.Key {
	for _, name := range v.keys() {
		f, fieldPath := v.fields[name], schema.MemberPath(path, name)
		keys = append(keys, schema.Key{Path: fieldPath, Name: name, Kind: f.kind(rules)})
		keys = f.appendKeys(keys, fieldPath, rules)
	}
	if v.element != nil {
		keys = v.element.appendKeys(keys, schema.MemberPath(path, "[]"), rules)
	}
	return keys
}

func (v *value) kind(rules *Rules) schema.Kind {
	switch v.sorts {
	case isArray:
		return schema.List
	case isObject:
		return schema.Struct
	}
	return v.column(rules).Type.Kind
}

// quotesNonFinite reports whether a NaN or an Infinity stands within what is kept as json.
func (v *value) quotesNonFinite(t schema.Type) bool {
	if t.Kind == schema.JSON && v.numbers.has(nonFinite) {
		return true
	}
	if v.element != nil {
		element := t
		if t.Elem != nil {
			element = *t.Elem
		}
		if v.element.quotesNonFinite(element) {
			return true
		}
	}
	if t.Kind == schema.Struct {
		quotesInField := func(f schema.Field) bool { return v.fields[f.Name].quotesNonFinite(f.Type) }
		return slices.ContainsFunc(t.Fields, quotesInField)
	}
	return slices.ContainsFunc(v.inOrder, func(f *field) bool { return f.quotesNonFinite(t) })
}
