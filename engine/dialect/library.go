// Package dialect reads dialect templates. With them it maps a source's native
// types to canonical ones, and renders a layout as a target's types and SQL.
// No code here knows any dialect by name.
package dialect

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/typejig/typejig/internal/suggest"
	"github.com/typejig/typejig/internal/yamlfile"
	"github.com/typejig/typejig/templates"
)

// ErrUnknown is wrapped by the error for a dialect that a Library does not have.
var ErrUnknown = errors.New("unknown target")

// Library holds the built-in dialects and a project's own. It is not safe for
// concurrent use, but its dialects are.
type Library struct {
	paths    map[string]string
	compiled map[string]*Dialect
}

// NewLibrary returns the built-in dialects, and those in the folders. A file
// overlays the built-in of its name; a new name is a new dialect.
func NewLibrary(folders ...string) (*Library, error) {
	paths, err := yamlfile.Index(folders)
	if err != nil {
		return nil, err
	}
	return &Library{paths: paths, compiled: map[string]*Dialect{}}, nil
}

// Builtin returns a built-in dialect.
func Builtin(name string) (*Dialect, error) {
	library, err := NewLibrary()
	if err != nil {
		return nil, err
	}
	return library.Get(name)
}

// targetSection is what a template has unless it only describes a source. To look for it spares parsing them all.
var targetSection = regexp.MustCompile(`(?m)^(types|extends):`)

// builtinTargets names the built-in templates that are dialects in their own right.
var builtinTargets = sync.OnceValue(func() []string {
	return slices.DeleteFunc(yamlfile.Names(templates.Files), func(name string) bool {
		data, _ := fs.ReadFile(templates.Files, name+".yaml") // it is embedded
		return !targetSection.Match(data)
	})
})

// Names lists the dialects in order. A built-in template that only describes a source is not among them.
func (l *Library) Names() []string {
	names := slices.AppendSeq(slices.Clone(builtinTargets()), maps.Keys(l.paths))
	slices.Sort(names)
	return slices.Compact(names)
}

// Get returns the dialect of a name or alias, ignoring case.
func (l *Library) Get(name string) (*Dialect, error) {
	name, err := l.resolve(name)
	if err != nil {
		return nil, err
	}
	if l.compiled[name] == nil {
		f, err := l.load(name, nil)
		if err != nil {
			return nil, err
		}
		if l.compiled[name], err = compile(name, f); err != nil {
			return nil, err
		}
	}
	return l.compiled[name], nil
}

// ForSource returns the dialect by which a source types its columns, whether or not its name is a target's.
// It has only native rules: those of the project's file of that name, and then the built-in's.
func (l *Library) ForSource(name string) (*Dialect, error) {
	layers, err := l.layers(name)
	if err != nil {
		return nil, err
	}
	if len(layers) == 0 {
		return nil, fmt.Errorf("there is no template for the source %q", name)
	}
	var merged file
	for _, layer := range layers {
		merged.Native = slices.Concat(layer.Native, merged.Native)
	}
	return compile(name, merged)
}

// Source returns the text of a dialect's file: the project's if it has one.
func (l *Library) Source(name string) ([]byte, error) {
	name, err := l.resolve(name)
	if err != nil {
		return nil, err
	}
	if path, ok := l.paths[name]; ok {
		return yamlfile.ReadPath(path)
	}
	return fs.ReadFile(templates.Files, name+".yaml")
}

func (l *Library) resolve(name string) (string, error) {
	names := l.Names()
	same := func(other string) bool { return strings.EqualFold(name, other) }
	if i := slices.IndexFunc(names, same); i >= 0 {
		return names[i], nil
	}
	for _, candidate := range names {
		layers, err := l.layers(candidate)
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(layers, func(f file) bool { return slices.ContainsFunc(f.Aliases, same) }) {
			return candidate, nil
		}
	}
	return "", fmt.Errorf("%w %q: %s", ErrUnknown, name, suggest.Hint(name, names))
}

// layers returns the files of one name: the built-in, then the project's.
func (l *Library) layers(name string) ([]file, error) {
	var layers []file
	add := func(path string, data []byte) error {
		layers = append(layers, file{})
		return yamlfile.Decode(path, data, &layers[len(layers)-1], nil)
	}
	if data, err := fs.ReadFile(templates.Files, name+".yaml"); err == nil {
		if err := add("builtin:"+name+".yaml", data); err != nil {
			return nil, err
		}
	}
	path, ok := l.paths[name]
	if !ok {
		return layers, nil
	}
	data, err := yamlfile.ReadPath(path)
	if err == nil {
		err = add(path, data)
	}
	return layers, err
}

// load merges a dialect's layers over what it extends. Extending holds the
// dialects that are waiting for this one.
func (l *Library) load(name string, extending []string) (file, error) {
	layers, err := l.layers(name)
	if err != nil {
		return file{}, err
	}
	if !slices.Contains(builtinTargets(), name) {
		layers = layers[len(layers)-1:] // a source's template adds nothing to the project's target
	}
	var merged file
	for _, layer := range layers {
		base := merged
		if layer.Extends.Value != "" && layer.Extends.Value != name {
			if base, err = l.loadBase(layer.Extends, append(extending, name)); err != nil {
				return file{}, err
			}
		}
		layer.Description = cmp.Or(layer.Description, merged.Description)
		for _, alias := range merged.Aliases {
			if !slices.Contains(layer.Aliases, alias) {
				layer.Aliases = append(layer.Aliases, alias)
			}
		}
		merged = layer.over(base)
	}
	return merged, nil
}

func (l *Library) loadBase(extends yamlfile.Text, extending []string) (file, error) {
	name, err := l.resolve(extends.Value)
	if err != nil {
		return file{}, fmt.Errorf("%s: extends: %s", extends.Position, err.Error())
	}
	if slices.Contains(extending, name) {
		circle := strings.Join(extending, ", ")
		return file{}, fmt.Errorf("%s: extends goes in a circle: %s, %s", extends.Position, circle, name)
	}
	return l.load(name, extending)
}
