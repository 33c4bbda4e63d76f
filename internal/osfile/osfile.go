// Package osfile has the two things that several packages do with a user's paths.
package osfile

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// Replace writes a file so that it is either whole or as it was.
func Replace(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	_, absent := os.Stat(name)
	if err := atomic.WriteFile(name, strings.NewReader(content)); err != nil || absent == nil {
		return err
	}
	return os.Chmod(name, 0o644) // a new one has the temporary file's mode
}

// Absolute returns a path from the root, with slashes.
func Absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.ToSlash(path)
}
