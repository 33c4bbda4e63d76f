package yamlfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestValuesThatYAMLWouldChange(t *testing.T) {
	for written, want := range map[string]string{
		`when: "!key"`:              "!key",
		"when: a && ! key":          "a && ! key",
		"when: !!str 5":             "5",
		"when: |\n  ! key":          "! key",
		"when: null":                "null",
		`{when: x, text: "null"}`:   "x",
		"when: !key":                "f:1: YAML reads an unquoted ! as a tag",
		"when: !key && a":           "f:1: YAML reads an unquoted ! as a tag",
		"text: é\r\nwhen: ! key":    "f:2: YAML reads an unquoted ! as a tag",
		"{text: é, when: ! key}":    "f:1: YAML reads an unquoted ! as a tag",
		"text: a\nx: {when: !key}":  "f:2: YAML reads an unquoted ! as a tag",
		"when: !(a || b)":           "f:1: YAML reads an unquoted ! as a tag",
		"{when: x, text: null}":     "f:1: text cannot be NULL",
		"\ufeffwhen: ! key":         "f:1: YAML reads an unquoted ! as a tag",
		"{when: x, waive: [money]}": `f:1: unknown key "waive": it belongs`,
	} {
		var into struct {
			When string `yaml:"when"`
			Text string `yaml:"text,notnull"`
		}
		err := Decode("f", []byte(written), &into, nil)
		got := into.When
		if err != nil {
			got = fmt.Sprint(err)
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %q, want %q", written, got, want)
		}
	}
}
