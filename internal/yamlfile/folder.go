package yamlfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ReadPath is Read for the file at a path.
func ReadPath(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// Index maps the name of each YAML file in the folders to its path. Two files
// of one name are an error; a folder that does not exist is empty.
func Index(folders []string) (map[string]string, error) {
	paths := map[string]string{}
	for _, folder := range folders {
		entries, err := os.ReadDir(folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			name, isYAML := Name(entry.Name())
			if !isYAML || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			if other, taken := paths[name]; taken && other != path {
				return nil, fmt.Errorf("%s and %s are both named %q; rename or remove one", other, path, name)
			}
			paths[name] = path
		}
	}
	return paths, nil
}

// Names lists the YAML files at the root of an embedded file system.
func Names(files fs.FS) []string {
	names, _ := fs.Glob(files, "*.yaml") // only a bad pattern fails
	for i, file := range names {
		names[i], _ = Name(file)
	}
	return names
}
