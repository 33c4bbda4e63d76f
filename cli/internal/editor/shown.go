package editor

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
)

// The page sees and changes only a part of the project file, so that it gets no password and can change no source.

// entryKeys are the keys of an entry, and of one of its tables, that the page shows.
var entryKeys = []string{"profiles", "columns", "target_table", "target_schema", "add", "primary_key", "accept"}

// shownPart returns what the page may see of the project file.
func shownPart(file yamledit.Value) yamledit.Value {
	top := yamledit.Mapping(file)
	var entries []yamledit.Value
	for _, entry := range yamledit.List(top["exports"]) {
		written := yamledit.Mapping(entry)
		shown, tables := only(written, entryKeys...), map[string]yamledit.Value{}
		for name, table := range yamledit.Mapping(written["tables"]) {
			tables[name] = only(yamledit.Mapping(table), entryKeys...)
		}
		shown["tables"] = tables
		// By this, the page can tell whether the entry at a place is still the same one.
		shown["identity"] = versionOf(fmt.Append(nil, only(written, "name", "source", "table", "query")))
		shown["feed"] = written["feed"]
		entries = append(entries, shown)
	}
	shown := only(top, "default_profiles", "required_profiles")
	shown["exports"] = entries
	return shown
}

func only(values map[string]yamledit.Value, keys ...string) map[string]yamledit.Value {
	kept := map[string]yamledit.Value{}
	for _, key := range keys {
		if values[key] != nil {
			kept[key] = values[key]
		}
	}
	return kept
}

func isEditable(path yamledit.Path) bool {
	if len(path) < 3 || path[0].Key != "exports" {
		return len(path) > 0 && path[0].Key == "default_profiles"
	}
	return path[1].IsIndex && (path[2].Key == "tables" || slices.Contains(entryKeys, path[2].Key))
}

var (
	variable   = regexp.MustCompile(`\$\{\w+\}`)
	credential = regexp.MustCompile(`(?i)PASSWORD|PWD|SECRET|TOKEN|CREDENTIAL|(REDACT|ACCESS|STORAGE|API)_KEY`)
)

// admit refuses an edit of the project file that the page has no business with. It keeps the others to their export.
func admit(ops []yamledit.Edit, content []byte) error {
	file, err := yamledit.Parse(content)
	if err != nil {
		return err
	}
	variablesIn := func(value any) []string { return variable.FindAllString(fmt.Sprint(value), -1) }
	used, shown := variablesIn(file.At()), variablesIn(shownPart(file.At()))
	// The preview would show a variable's value, and saving would put that in the catalog and the SQL.
	maybeSecret := func(name string) bool {
		return !slices.Contains(shown, name) && (slices.Contains(used, name) || credential.MatchString(name))
	}
	for i, op := range ops {
		if !isEditable(op.Path) {
			return yamledit.Refusal{Index: i, Reason: fmt.Errorf("the editor does not change %v", op.Path)}
		}
		if typed := variablesIn(op.Value); slices.ContainsFunc(typed, maybeSecret) {
			name := typed[slices.IndexFunc(typed, maybeSecret)]
			reason := fmt.Errorf("%s may hold a secret, which this would show; if not, use a text editor", name)
			return yamledit.Refusal{Index: i, Reason: reason}
		}
		ops[i].Alone = op.Path[0].Key == "exports"
	}
	return nil
}
