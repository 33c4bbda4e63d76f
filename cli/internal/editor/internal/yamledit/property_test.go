package yamledit

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/typejig/typejig/internal/testenv"
)

var newTexts = []any{"new", "", "a, b", "x: #y", "*z", "null", "08", "two\nlines", " é ", `"'\`, "- a", "{{ .Name }}"}

// drawEdit draws an edit somewhere in a value, and returns what that value then is.
func drawEdit(t *rapid.T, value any, path Path) (Edit, any) {
	newValue := oneOf(t, newTexts...)
	action := oneOf(t, "descend", "descend", "descend", "descend", "add", "remove", "move", "set")
	switch value := value.(type) {
	case map[string]any:
		values, key := maps.Clone(value), oneOf(t, slices.Sorted(maps.Keys(value))...)
		switch action {
		case "add":
			values["new: key"] = map[string]any{"x": newValue}
			return Edit{Path: path.with(Key("new: key"), Key("x")), Value: newValue}, values
		case "remove":
			delete(values, key)
			return Edit{Path: path.with(Key(key))}, values
		}
		edit, changed := drawEdit(t, value[key], path.with(Key(key)))
		values[key] = changed
		return edit, values
	case []any:
		if action == "add" || len(value) == 0 {
			item := oneOf(t, newValue, any(map[string]any{"x": newValue}))
			return Edit{Path: path.with(Index(len(value))), Value: item}, append(slices.Clone(value), item)
		}
		list, anyIndex := slices.Clone(value), rapid.IntRange(0, len(value)-1)
		i := anyIndex.Draw(t, "index")
		switch action {
		case "remove":
			return Edit{Path: path.with(Index(i))}, slices.Delete(list, i, i+1)
		case "move":
			to := anyIndex.Draw(t, "to")
			reordered := slices.Insert(slices.Delete(list, i, i+1), to, value[i])
			return Edit{Path: path.with(Index(i)), MoveTo: &to}, reordered
		case "set":
			list = rapid.SliceOfN(rapid.SampledFrom([]any{"word", "12", newValue}), 1, 4).Draw(t, "list")
			return Edit{Path: path, Value: list}, list
		}
		edit, changed := drawEdit(t, value[i], path.with(Index(i)))
		list[i] = changed
		return edit, list
	}
	if action == "add" {
		newValue = []any{newValue, "more"}
	}
	return Edit{Path: path, Value: newValue}, newValue
}

// plain has scalars as text, and nothing that is empty. A list of one is its item.
func plain(value any) any {
	switch value := value.(type) {
	case nil:
		return nil
	case map[string]any:
		values := map[string]any{}
		for key, v := range value {
			if v = plain(v); v != nil {
				values[key] = v
			}
		}
		if len(values) > 0 {
			return values
		}
	case []any:
		var list []any
		for _, item := range value {
			list = append(list, plain(item))
		}
		if len(list) == 1 {
			return list[0]
		} else if len(list) > 1 {
			return list
		}
	default:
		return fmt.Sprint(value)
	}
	return nil
}

// mayChange reports whether an edit has any business with a line.
func mayChange(l line, e Edit) bool {
	isWithin, isAbove := e.Path.leadsTo(l.owner), l.owner.leadsTo(e.Path)
	switch {
	case isWithin:
		return e.MoveTo == nil
	case l.isComment:
		return e.removes() && isAbove && l.text == "" // the gap above an item goes with it
	case l.isHeading || l.isMerge:
		return e.removes() && isAbove // it is left empty, or has to lose a merged key
	}
	return isAbove // the value is within brackets on this line
}

func TestAnyEditLoadsAsMeantAndLeavesOtherLinesAlone(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		for range 20 {
			checkAnEdit(t)
		}
	})
}

func checkAnEdit(t *rapid.T) {
	w := &writer{T: t, unit: oneOf(t, "  ", "    ")}
	w.lines = append(w.lines, line{text: oneOf(t, "---", "# top"), isComment: true})
	values := w.mapping("", "", nil)
	ending := oneOf(t, "\n", "\r\n")
	var file string
	for _, l := range w.lines {
		file += l.text + ending
	}
	edit, meant := drawEdit(t, values, nil)
	edit.Alone = true
	defer func() {
		if t.Failed() {
			sent, _ := json.Marshal(edit)
			t.Logf("the edit was %s, in:\n%s", sent, file)
		}
	}()

	edited, err := Apply([]byte(file), []Edit{edit})
	if err != nil && strings.Contains(err.Error(), "refers to the anchor") {
		return
	}
	var loaded any
	if err == nil {
		err = yaml.Unmarshal(edited, &loaded)
	}
	if diff := cmp.Diff(plain(meant), plain(loaded)); err != nil || diff != "" {
		t.Fatalf("%v %s in:\n%s", err, diff, edited)
	}

	before, _ := Parse([]byte(file))
	// The lines of an anchored mapping are set in when it merges itself. A key may move up beside a dash.
	shared := before.sharedAlong(edit.Path.parent())
	remaining := strings.SplitAfter(string(edited), ending)
	if strings.Count(string(edited), "\n") != len(remaining)-1 {
		t.Fatalf("the line endings are mixed in %q", edited)
	}
	for _, l := range w.lines {
		if mayChange(l, edit) || (len(shared) > 0 && shared[0].leadsTo(l.owner)) {
			continue
		}
		i := slices.IndexFunc(remaining, func(text string) bool {
			return text == l.text+ending || (edit.removes() && strings.Replace(text, "-", " ", 1) == l.text+ending)
		})
		switch {
		case i < 0:
			t.Fatalf("the line %q is lost in:\n%s", l.text, edited)
		case edit.MoveTo != nil:
			remaining = slices.Delete(remaining, i, i+1)
		default:
			remaining = remaining[i+1:]
		}
	}
}
