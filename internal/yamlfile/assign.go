package yamlfile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Assign sets fields of the struct that into points at, from a flag's KEY=VALUE arguments.
// It leaves the other fields as they are.
func Assign(flag string, assignments []string, into any) error {
	mapping, err := parseAssignments(flag, assignments)
	if err != nil {
		return err
	}
	d := decoder{flag: flag}
	d.decodeStruct(flag, mapping, reflect.ValueOf(into).Elem())
	return errors.Join(d.errs...)
}

// Assigned returns a flag's KEY=VALUE arguments as the lines of a YAML mapping.
func Assigned(flag string, assignments []string) (string, error) {
	mapping, err := parseAssignments(flag, assignments)
	if err != nil || len(assignments) == 0 {
		return "", err
	}
	text, err := yaml.Marshal(mapping)
	return string(text), err
}

// parseAssignments makes a list of the values of a key that is repeated.
func parseAssignments(flag string, assignments []string) (*yaml.Node, error) {
	var keys []string
	values := map[string][]*yaml.Node{}
	for _, assignment := range assignments {
		key, value, found := strings.Cut(assignment, "=")
		if !found {
			return nil, fmt.Errorf("%s takes KEY=VALUE, not %q", flag, assignment)
		}
		key = strings.ReplaceAll(strings.TrimSpace(key), "-", "_")
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		values[key] = append(values[key], parseValue(value))
	}
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range keys {
		value := values[key][0]
		if len(values[key]) > 1 {
			value = &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: values[key]}
		}
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	}
	return mapping, nil
}

// parseValue takes a value as it is typed, so that # or a space needs no quotes but the shell's.
// Only a list in brackets, and text in quotes, are read as YAML.
func parseValue(value string) *yaml.Node {
	var document yaml.Node
	if len(value) > 1 && strings.ContainsAny(value[:1], `["'`) && yaml.Unmarshal([]byte(value), &document) == nil {
		return document.Content[0]
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: value}
	if value == "" {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
