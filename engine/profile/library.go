package profile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
	"github.com/typejig/typejig/internal/yamlfile"
	"github.com/typejig/typejig/profiles"
)

// ErrNotFound is wrapped by the error for a profile that a Library does not have.
var ErrNotFound = errors.New("no such profile")

// Library finds profiles by name: in its folders, then among the built-ins.
// It is not safe for concurrent use, but its profiles are.
type Library struct {
	paths  map[string]string
	kinds  []schema.SourceKind
	drafts map[string][]byte
	loaded map[string]*Profile
	// loading holds the profiles whose includes are being followed.
	loading map[*Profile]bool
}

// NewLibrary indexes the folders. Two profiles of one name in them are an error.
func NewLibrary(folders ...string) (*Library, error) {
	paths, err := yamlfile.Index(folders)
	if err != nil {
		return nil, err
	}
	return &Library{
		paths: paths, kinds: defaultKinds,
		drafts: map[string][]byte{}, loaded: map[string]*Profile{}, loading: map[*Profile]bool{},
	}, nil
}

// SetKinds says which kinds of source there are, for the profiles' scopes. Call it before Get.
func (l *Library) SetKinds(kinds []schema.SourceKind) { l.kinds = kinds }

// Draft has the library take a text for the profile of a name, as if it lay at a path. Call it before Get.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func (l *Library) Draft(name, path string, text []byte) {
	l.paths[name], l.drafts[filepath.Clean(path)] = path, text
}

// Names lists the profiles in order.
func (l *Library) Names() []string {
	names := slices.AppendSeq(yamlfile.Names(profiles.Files), maps.Keys(l.paths))
	slices.Sort(names)
	return slices.Compact(names)
}

// Path returns the file of a profile, or nothing for a built-in.
func (l *Library) Path(name string) string {
	if _, isFile := yamlfile.Name(name); isFile {
		return name
	}
	return l.paths[name]
}

// Source returns the text of the profile of a name, or at a path that ends in .yaml or .yml.
func (l *Library) Source(name string) ([]byte, error) {
	if path := l.Path(name); path != "" {
		if text, ok := l.drafts[filepath.Clean(path)]; ok {
			return text, nil
		}
		data, err := yamlfile.ReadPath(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w: the file %s does not exist", ErrNotFound, path)
		}
		return data, err
	}
	data, err := fs.ReadFile(profiles.Files, name+".yaml")
	if err != nil {
		return nil, fmt.Errorf("%w as %q: %s", ErrNotFound, name, suggest.Hint(name, l.Names()))
	}
	return data, nil
}

// Get returns the profile that Source finds, with those that it includes.
func (l *Library) Get(name string) (*Profile, error) {
	path := l.Path(name)
	if path == "" {
		path = "builtin/" + name + ".yaml"
	}
	if p := l.loaded[path]; p != nil {
		return p, nil
	}
	data, err := l.Source(name)
	if err != nil {
		return nil, err
	}
	p, err := parse(filepath.ToSlash(path), data, l.kinds)
	if err != nil {
		return nil, err
	}
	l.loaded[path], l.loading[p] = p, true
	defer delete(l.loading, p)
	if err := l.followIncludes(p, filepath.Dir(path)); err != nil {
		delete(l.loaded, path)
		return nil, err
	}
	return p, nil
}

func (l *Library) followIncludes(p *Profile, folder string) error {
	for _, include := range p.include {
		report := faults{at: include.Place, findings: &p.Findings}
		included, err := l.Get(l.nameFrom(folder, include.Value))
		switch {
		case errors.Is(err, ErrNotFound):
			report.fail("missing_profile", err.Error(), "")
		case err != nil:
			return err
		case l.loading[included]:
			message := fmt.Sprintf("%s includes %s, which leads back to it", p.Name, included.Name)
			report.fail("include_cycle", message, "remove one of the includes")
		default:
			p.included = append(p.included, included)
		}
	}
	return nil
}

// nameFrom lets a profile that was given as a file include its neighbours.
func (l *Library) nameFrom(folder, name string) string {
	if _, isFile := yamlfile.Name(name); isFile && !filepath.IsAbs(name) {
		return filepath.Join(folder, name)
	}
	if l.paths[name] != "" || folder == "builtin" {
		return name
	}
	if neighbours, err := yamlfile.Index([]string{folder}); err == nil && neighbours[name] != "" {
		return neighbours[name]
	}
	return name
}

// attachment is a profile in an export's order.
type attachment struct {
	*Profile
	required bool
	// outside says why the profile, or one that includes it, is out of scope.
	outside string
}

// attach flattens includes. A profile that several others include applies
// once, at its first place, so that it cannot undo those that build on it.
func attach(list []*Profile, required bool, subject subject) (attached []attachment, findings []schema.Finding) {
	type key struct {
		profile *Profile
		inScope bool
	}
	seen := map[key]bool{}
	var visit func(p *Profile, outside string)
	visit = func(p *Profile, outside string) {
		if outside == "" {
			outside = p.scope.excludes(subject)
		}
		for _, included := range p.included {
			if !seen[key{included, outside == ""}] {
				seen[key{included, outside == ""}] = true
				visit(included, outside)
			}
		}
		seen[key{p, outside == ""}] = true
		attached, findings = append(attached, attachment{p, required, outside}), append(findings, p.Findings...)
	}
	for _, p := range list {
		visit(p, "")
	}
	return attached, findings
}
