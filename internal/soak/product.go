//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// product is the binary under test.
type product struct {
	path, dir   string
	environment []string
	redactor    *strings.Replacer
	// An older release lacks these flags.
	hasRunID, hasConsistent, hasLoadResume bool
}

func newProduct(path, dir string, s *server, b *bucket) (*product, error) {
	exportHelp, err := exec.Command(path, "export", "--help").Output()
	if err != nil {
		return nil, fmt.Errorf("%s export --help: %w", path, err)
	}
	loadHelp, err := exec.Command(path, "load", "--help").Output()
	if err != nil {
		return nil, fmt.Errorf("%s load --help: %w", path, err)
	}
	password, _ := s.address.User.Password()
	// Little is inherited, so that no setting of the user's points typejig elsewhere.
	environment := []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir, s.passwordVariable() + "=" + password,
	}
	return &product{
		path:          path,
		dir:           dir,
		environment:   slices.Concat(environment, b.environment),
		redactor:      strings.NewReplacer(password, "***", b.secret, "***"),
		hasRunID:      strings.Contains(string(exportHelp), "--run-id"),
		hasConsistent: strings.Contains(string(exportHelp), "--consistent"),
		hasLoadResume: strings.Contains(string(loadHelp), "--resume"),
	}, nil
}
