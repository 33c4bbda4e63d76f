package yamledit

import (
	"bytes"
	"errors"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// encodeLike writes the document, and gives back to the lines that have not changed what
// the encoder forgets: their spacing, the blank lines above them, and their line endings.
func (d Document) encodeLike(original []byte) ([]byte, error) {
	untagMerges(d.root)
	var plain bytes.Buffer
	encoder := yaml.NewEncoder(&plain)
	encoder.SetIndent(2)
	if bytes.Contains(original, []byte(":\n- ")) {
		encoder.CompactSeqIndent()
	}
	if err := errors.Join(encoder.Encode(d.root), encoder.Close()); err != nil {
		return nil, err
	}
	text := respace(plain.String(), string(original))
	want, err := Parse(plain.Bytes())
	if err != nil { // such as an alias that has moved above its anchor
		return nil, err
	}
	if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got.At(), want.At()) {
		text = plain.String()
	}
	if bytes.Contains(original, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text), nil
}

// untagMerges keeps the encoder from writing << as !!merge <<.
func untagMerges(node *yaml.Node) {
	if node.Tag == "!!merge" {
		node.Tag = ""
	}
	for _, child := range node.Content {
		untagMerges(child)
	}
}

var tighten = strings.NewReplacer("{ ", "{", " }", "}", "[ ", "[", " ]", "]")

func essence(line string) string { return tighten.Replace(strings.Join(strings.Fields(line), " ")) }

func respace(encoded, original string) string {
	type line struct {
		text       string
		afterBlank bool
	}
	written, afterBlank := map[string][]line{}, false
	for text := range strings.Lines(strings.TrimPrefix(original, "\ufeff")) {
		key := essence(text)
		if key != "" {
			written[key] = append(written[key], line{strings.TrimSpace(text), afterBlank})
		}
		afterBlank = key == ""
	}
	var out strings.Builder
	for text := range strings.Lines(encoded) {
		key := essence(text)
		if same := written[key]; len(same) > 0 {
			above := out.String()
			roomForBlank := above != "" && !strings.HasSuffix(above, "\n\n") && !strings.HasSuffix(above, ":\n")
			if same[0].afterBlank && roomForBlank {
				out.WriteString("\n")
			}
			text, written[key] = text[:len(text)-len(strings.TrimLeft(text, " "))]+same[0].text+"\n", same[1:]
		}
		out.WriteString(text)
	}
	return out.String()
}
