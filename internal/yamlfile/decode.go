package yamlfile

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
)

var (
	positionType = reflect.TypeFor[schema.Position]()
	placeType    = reflect.TypeFor[Place]()
	outlineType  = reflect.TypeFor[Outline]()
	textType     = reflect.TypeFor[Text]()
	// splitDecimal is what is left of {type: decimal(18,2)} after its comma.
	splitDecimal = regexp.MustCompile(`^\d+\)>*$`)
)

type decoder struct {
	// flag is set in place of file for the values of a command's flag, which have no lines.
	file, flag string
	expand     Expander
	errs       []error
	// path leads to the value that is being decoded.
	path []string
	// values and textBytes count what has been decoded. Past a limit, stopped is set.
	values, textBytes int
	stopped           bool
	// late is set within a field of that option, and lateErrs are what expand has refused there.
	late      bool
	lateErrs  []error
	loneMarks map[spot]bool
}

func (d *decoder) fail(node *yaml.Node, format string, args ...any) {
	switch message := fmt.Sprintf(format, args...); {
	case len(d.errs) >= maxErrors:
	case d.flag != "":
		d.errs = append(d.errs, errors.New(d.flag+": "+message))
	default:
		d.errs = append(d.errs, fault{Place: d.placeOf(node), message: message})
	}
}

func (d *decoder) placeOf(node *yaml.Node) Place {
	place := Place{Position: schema.Position{File: d.file, Line: node.Line}}
	size := 0
	for _, step := range d.path {
		size += len(step)
	}
	if size <= maxFieldBytes {
		place.Field = Pointer(d.path...)
	}
	return place
}

func (d *decoder) enter(step string) { d.path = append(d.path, step) }

func (d *decoder) leave() { d.path = d.path[:len(d.path)-1] }

func (d *decoder) failToExpand(key string, node *yaml.Node, err error) {
	if !d.late {
		d.fail(node, "%s: %v", key, err)
	} else if len(d.lateErrs) < maxErrors {
		d.lateErrs = append(d.lateErrs, fault{Place: d.placeOf(node), message: key + ": " + err.Error()})
	}
}

// spend counts values, and the text of node, against the limits. It reports whether to go on.
func (d *decoder) spend(node *yaml.Node, values int) bool {
	const advice = "once its aliases are expanded; use fewer aliases, or split it"
	if d.stopped {
		return false
	}
	d.values += values
	d.textBytes += len(node.Value)
	switch {
	case d.values > maxValues:
		d.fail(node, "the file has more than %d values %s", maxValues, advice)
	case d.textBytes > maxTextBytes:
		d.fail(node, "the file has more than %d MiB of text %s", maxTextBytes>>20, advice)
	case len(d.errs) < maxErrors:
		return true
	}
	d.stopped = true
	return false
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Tag == "!!null"
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (d *decoder) decode(key string, node *yaml.Node, into reflect.Value) {
	node = resolved(node)
	if !d.spend(node, 1) {
		return
	}
	switch kind := into.Kind(); {
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(key, node, into.Elem())
	case into.Type() == textType:
		text := into.Addr().Interface().(*Text)
		text.Place = d.placeOf(node)
		if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			text.Line++
		}
		d.decodeScalar(key, node, into.Field(0))
		if text.Value != node.Value {
			text.Written = node.Value
		}
	case kind == reflect.Struct:
		d.decodeStruct(key, node, into)
	case kind == reflect.Map:
		into.Set(reflect.MakeMap(into.Type()))
		for _, e := range d.entries(key, node, 0) {
			value := reflect.New(into.Type().Elem()).Elem()
			d.enter(e.key.Value)
			d.decode(e.key.Value, e.value, value)
			d.leave()
			into.SetMapIndex(reflect.ValueOf(e.key.Value).Convert(into.Type().Key()), value)
		}
	case kind == reflect.Slice:
		d.decodeList(key, node, into)
	default:
		d.decodeScalar(key, node, into)
	}
}

// decodeList takes a single value as a list of one.
func (d *decoder) decodeList(key string, node *yaml.Node, into reflect.Value) {
	items := node.Content
	if node.Kind != yaml.SequenceNode && !isEmpty(node) {
		items = []*yaml.Node{node}
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if node.Style == yaml.FlowStyle && item.Style == 0 && splitDecimal.MatchString(item.Value) {
			d.fail(item, "%s", commaAdvice)
		}
		d.enter(strconv.Itoa(i))
		d.decode(key, item, into.Index(i))
		d.leave()
	}
}

func (d *decoder) decodeScalar(key string, node *yaml.Node, into reflect.Value) {
	switch {
	case node.Kind != yaml.ScalarNode && d.flag != "":
		d.fail(node, "%s takes a single value", key)
		return
	case node.Kind == yaml.MappingNode && len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode:
		d.fail(node, "YAML reads an unquoted {{ as a mapping; put the value of %s in quotes", key)
		return
	case node.Kind != yaml.ScalarNode:
		d.fail(node, "%s takes a single value, not a list or a mapping; "+
			"if that is meant as text, put it in quotes", key)
		return
	case d.hasStrayTag(node):
		d.fail(node, tagAdvice)
		return
	case isEmpty(node):
		d.fail(node, "%s has no value (one that starts with # must be in quotes)", key)
		return
	}
	value := node.Value
	if d.expand != nil {
		var err error
		if value, err = d.expand(value); err != nil {
			d.failToExpand(key, node, err)
			return
		}
	}
	if into.Kind() == reflect.String {
		into.SetString(value)
		return
	}
	wanted, plain := "a whole number", yaml.Node{Kind: yaml.ScalarNode, Value: value}
	if into.Kind() == reflect.Bool {
		wanted = "true or false"
	}
	if tag := plain.ShortTag(); tag == "!!null" || tag == "!!float" || plain.Decode(into.Addr().Interface()) != nil {
		d.fail(node, "%s must be %s, not %q", key, wanted, node.Value)
	}
}

const commaAdvice = `inside { } or [ ], YAML splits a value at its comma; put it in quotes, as in "decimal(18,2)"`

// placesOfKeys are for the keys that users try in a rule, and that no near name would lead them to.
var placesOfKeys = map[string]string{
	"waive":       "in an override under columns, or in an item of add",
	"primary_key": "on an entry under exports; a rule can test it under when",
}

type field struct {
	value reflect.Value
	// option is what follows the name in the field's tag.
	option string
}

func (d *decoder) decodeStruct(key string, node *yaml.Node, into reflect.Value) {
	fields := map[string]field{}
	d.collectFields(into, node, fields)
	for _, e := range d.entries(key, node, 0) {
		if d.stopped {
			return
		}
		f, known := fields[e.key.Value]
		d.enter(e.key.Value)
		switch {
		case known:
			d.decodeField(e, f)
		case node.Style == yaml.FlowStyle && isEmpty(e.value) && !strings.Contains(e.key.Value, ":"):
			d.fail(e.key, "unknown key %q: %s", e.key.Value, commaAdvice)
		case placesOfKeys[e.key.Value] != "":
			d.fail(e.key, "unknown key %q: it belongs %s", e.key.Value, placesOfKeys[e.key.Value])
		default:
			hint := suggest.Hint(e.key.Value, slices.Sorted(maps.Keys(fields)))
			d.fail(e.key, "unknown key %q: %s", e.key.Value, hint)
		}
		d.leave()
	}
}

func (d *decoder) decodeField(e entry, f field) {
	expand, late := d.expand, d.late
	switch f.option {
	case "raw":
		d.expand = nil
	case "late":
		d.late = true
	case "notnull":
		if value := resolved(e.value); value.Tag == "!!null" && !isEmpty(value) {
			d.fail(value, "%s cannot be NULL; if the text %q is meant, put it in quotes", e.key.Value, value.Value)
		}
	}
	d.decode(e.key.Value, e.value, f.value)
	d.expand, d.late = expand, late
}

func (d *decoder) collectFields(from reflect.Value, node *yaml.Node, fields map[string]field) {
	for i := range from.NumField() {
		name, option, _ := strings.Cut(from.Type().Field(i).Tag.Get("yaml"), ",")
		switch value := from.Field(i); {
		case value.Type() == positionType:
			value.Set(reflect.ValueOf(schema.Position{File: d.file, Line: node.Line}))
		case value.Type() == placeType:
			value.Set(reflect.ValueOf(d.placeOf(node)))
		case value.Type() == outlineType:
			value.Set(reflect.ValueOf(Outline{file: d.file, root: node}))
		case option == "field":
			value.SetString(d.placeOf(node).Field)
		case option == "inline":
			d.collectFields(value, node, fields)
		case name != "":
			fields[name] = field{value: value, option: option}
		}
	}
}

type entry struct{ key, value *yaml.Node }

// entries returns a mapping's own entries, then those it merges with <<.
func (d *decoder) entries(key string, node *yaml.Node, merges int) []entry {
	node = resolved(node)
	if !d.spend(node, 1) || node.Tag == "!!null" {
		return nil
	}
	if node.Kind != yaml.MappingNode || merges > maxMerges {
		d.fail(node, "%s must be a mapping of keys to values", key)
		return nil
	}
	var own, merged []entry
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		name, value := resolved(pair[0]), pair[1]
		if !d.spend(name, min(merges, 1)) { // a merged entry counts even if it is overridden
			return nil
		}
		switch first, repeated := lines[name.Value]; {
		case name.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			for _, source := range value.Content {
				merged = append(merged, d.entries(key, source, merges+1)...)
			}
		case name.Tag == "!!merge":
			merged = append(merged, d.entries(key, value, merges+1)...)
		case repeated:
			d.fail(name, "the key %q is already on line %d", name.Value, first)
		default:
			lines[name.Value] = name.Line
			own = append(own, entry{name, value})
		}
	}
	for _, e := range merged {
		if _, taken := lines[e.key.Value]; !taken {
			lines[e.key.Value] = e.key.Line
			own = append(own, e)
		}
	}
	return own
}
