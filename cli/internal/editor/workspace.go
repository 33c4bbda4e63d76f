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

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/internal/osfile"
	"github.com/typejig/typejig/internal/yamlfile"
)

// workspace keeps the sources' descriptions between requests, since only they are slow.
type workspace struct {
	options   project.Options
	path      string
	project   *project.Project
	described *project.Description
	dialects  *dialect.Library
	// version is that of the project file which those came from.
	version string
	// profiles are the project's, as they were on disk at the latest request.
	profiles *profile.Library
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
	if isStale := w.project == nil || versionOf(content) != w.version; err == nil && (asked || isStale) {
		err = w.open(ctx, versionOf(content))
	}
	if err != nil {
		return err
	}
	w.profiles, err = w.described.Profiles(nil)
	return err
}

func (w *workspace) open(ctx context.Context, version string) error {
	w.close()
	opened, err := project.Open(w.options)
	if err != nil {
		return err
	}
	w.project, w.version = opened, version
	if _, w.dialects, err = opened.Libraries(); err == nil {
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
