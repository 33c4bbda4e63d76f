package editor

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/internal/osfile"
	"github.com/typejig/typejig/internal/yamlfile"
)

// projectFile is the key of the project's own file among the profiles' names.
const projectFile = ""

// workspace keeps the sources' descriptions between requests, since only they are slow.
type workspace struct {
	options   project.Options
	path      string
	project   *project.Project
	described *project.Description
	// profiles and dialects are the project's, as they are saved.
	profiles *profile.Library
	dialects *dialect.Library
	// version is that of the project file which they came from.
	version string
}

// edits are a page's unsaved changes to one file.
type edits struct {
	// Version is the file's when the page read it, and empty for a new file.
	Version string          `json:"version"`
	Ops     []yamledit.Edit `json:"ops"`
}

func versionOf(content []byte) string {
	if content == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

func (w *workspace) close() {
	if w.project != nil {
		_ = w.project.Close() // it has only read
		w.project = nil
	}
}

// refresh describes the sources again if it is asked to, or if the project file has changed.
func (w *workspace) refresh(ctx context.Context, asked bool) error {
	content, err := yamlfile.ReadPath(w.path)
	if err != nil || (w.project != nil && !asked && versionOf(content) == w.version) {
		return err
	}
	w.close()
	opened, err := project.Open(w.options)
	if err != nil {
		return err
	}
	w.project, w.version = opened, versionOf(content)
	if w.profiles, w.dialects, err = opened.Libraries(); err == nil {
		w.described, err = opened.Describe(ctx)
	}
	if err != nil {
		w.close()
	}
	return err
}

var profileName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_ .-]*$`)

// writable reports whether a path, once its links are followed, lies inside the project's folder.
func (w *workspace) writable(path string) bool {
	root, err := filepath.EvalSymlinks(osfile.Absolute(filepath.Dir(w.path)))
	if err != nil {
		return false
	}
	for path = osfile.Absolute(path); ; path = filepath.Dir(path) {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		real, err := filepath.EvalSymlinks(path)
		relative, _ := filepath.Rel(root, real)
		return err == nil && filepath.IsLocal(relative)
	}
}

func (w *workspace) pathOf(name string) (string, error) {
	if name == projectFile {
		return w.path, nil
	}
	if _, isFile := yamlfile.Name(name); isFile || !profileName.MatchString(name) {
		return "", fmt.Errorf("%q cannot name a profile: use letters, digits, - and _", name)
	}
	return cmp.Or(w.profiles.Path(name), filepath.Join(w.project.ProfileFolder(), name+".yaml")), nil
}

// editable keeps the page to the parts of the project file that it shows, so that it can change no source.
var editable = regexp.MustCompile(`^\[(default_profiles|exports \d+ (profiles|columns|tables))[ \]]`)

// apply returns the edited files by path. It refuses one that has changed on disk.
func (w *workspace) apply(all map[string]edits) (map[string][]byte, error) {
	files := map[string][]byte{}
	for name, e := range all {
		path, err := w.pathOf(name)
		if err != nil {
			return nil, err
		}
		if !w.writable(path) {
			return nil, fmt.Errorf("%s lies outside the project, so the editor does not write it", path)
		}
		content, err := yamlfile.ReadPath(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if versionOf(content) != e.Version {
			return nil, fmt.Errorf("%s has changed on disk, so nothing was saved: discard these edits to see it", path)
		}
		for _, op := range e.Ops {
			if name == projectFile && !editable.MatchString(fmt.Sprint(op.Path)) {
				return nil, fmt.Errorf("the editor does not change %v", op.Path)
			}
		}
		if files[path], err = yamledit.Apply(content, e.Ops); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return files, nil
}
