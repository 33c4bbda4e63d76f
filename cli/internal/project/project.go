package project

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Project is a project file, if there is one, under the flags of one command.
type Project struct {
	Profiles *profile.Library
	Dialects *dialect.Library
	// Targets are those that the flags name, or else those of the project file.
	Targets []*dialect.Dialect
	// Out is the folder or URI under which the exports lie.
	Out string

	file     file
	path     string
	flags    Flags
	policy   profile.Policy
	settings map[string]targetSettings
	stdin    io.Reader
	// databases are the connections so far, or why they failed, by URL.
	databases map[string]connection
	closers   []io.Closer
	// absentProfiles says that a folder of profiles is missing, which published exports can bear.
	absentProfiles error
	catalog        map[string][]*catalog.Entry
}

type connection struct {
	export.Database
	relations []export.Relation
	err       error
}

// NoFile is the Flags.Config that keeps Open from looking for a project file.
const NoFile = "\x00"

// Open reads the project file that the flags name, or typejig.yaml if it is there.
func Open(flags Flags, stdin io.Reader) (p *Project, err error) {
	p = &Project{flags: flags, stdin: stdin, path: cmp.Or(flags.Config, defaultFile()), databases: map[string]connection{}, catalog: map[string][]*catalog.Entry{}}
	if p.path == NoFile {
		p.path = ""
	} else if p.path != "" {
		if p.file, err = readFile(p.path); err != nil {
			return nil, err
		}
	}
	p.Out = cmp.Or(flags.Out, p.resolvePath(cmp.Or(p.file.Out, "out")))
	if p.policy, err = p.file.Policy.resolve(); err != nil {
		return nil, err
	}
	if err := p.openLibraries(); err != nil {
		return nil, err
	}
	return p, p.chooseTargets()
}

func defaultFile() string {
	for _, name := range []string{"typejig.yaml", "typejig.yml"} {
		if _, err := os.Stat(name); err == nil {
			return name
		}
	}
	return ""
}

func (p *Project) openLibraries() error {
	var profileFolders []string
	profileFolders, p.absentProfiles = p.folders(p.file.ProfilePaths, "profiles")
	templateFolders, err := p.folders(p.file.TemplatePaths, "templates")
	if err != nil {
		return err
	}
	if p.Profiles, err = profile.NewLibrary(profileFolders...); err != nil {
		return err
	}
	p.Dialects, err = dialect.NewLibrary(templateFolders...)
	return err
}

// folders resolves a list of folders. Only the default one may be missing.
func (p *Project) folders(listed []yamlfile.Text, fallback string) (folders []string, missing error) {
	if listed == nil {
		return []string{p.resolvePath(fallback)}, nil
	}
	folders = make([]string, len(listed))
	for i, folder := range listed {
		folders[i] = p.resolvePath(folder.Value)
		if _, err := os.Stat(folders[i]); err != nil && folder.Value != fallback {
			missing = fmt.Errorf("%s: the folder %s does not exist", folder.Position, folders[i])
		}
	}
	return folders, missing
}

// resolvePath makes a path of the project file usable from the working folder.
func (p *Project) resolvePath(path string) string {
	if filepath.IsAbs(path) || path == "-" || serverurl.Scheme(path) != "" {
		return path
	}
	return filepath.Join(filepath.Dir(p.path), path)
}

// relativePath is a path as the project file would write it.
func (p *Project) relativePath(path string) string {
	root, rootErr := filepath.Abs(filepath.Dir(p.path))
	absolute, pathErr := filepath.Abs(path)
	if relative, err := filepath.Rel(root, absolute); errors.Join(rootErr, pathErr, err) == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Close ends the connections, and removes temporary files.
func (p *Project) Close() error {
	var errs []error
	for _, closer := range p.closers {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}
