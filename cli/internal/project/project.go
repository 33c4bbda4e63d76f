package project

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/internal/pattern"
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
	// OnEvent, if set, is told what goes on, one event at a time.
	OnEvent func(Event)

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
	// unsetVariables are those that the project file has in keys which a load does without.
	unsetVariables error
	shard          shard
	stallTimeout   time.Duration
	// listed are the exports that the entries last gave, of all shards.
	listed   []*Export
	emitting *sync.Mutex
}

type connection struct {
	export.Database
	relations []export.Relation
	err       error
}

// NoFile is the Flags.Config that keeps Open from looking for a project file.
const NoFile = "\x00"

// Open is Read and Prepare.
func Open(flags Flags, stdin io.Reader) (*Project, error) {
	p, err := Read(flags, stdin)
	if err != nil {
		return nil, err
	}
	return p, p.Prepare()
}

// Read reads the project file that the flags name, or typejig.yaml if it is there.
func Read(flags Flags, stdin io.Reader) (p *Project, err error) {
	p = &Project{
		flags: flags, stdin: stdin, path: cmp.Or(flags.Config, defaultFile()), emitting: new(sync.Mutex),
		databases: map[string]connection{}, catalog: map[string][]*catalog.Entry{},
	}
	if p.path == NoFile {
		p.path = ""
	} else if p.path != "" {
		data, err := yamlfile.ReadPath(p.path)
		if err != nil {
			return nil, err
		}
		if p.file, p.unsetVariables, err = parseFile(p.path, data); err != nil {
			return nil, errors.Join(err, p.unsetVariables)
		}
	}
	p.Out = cmp.Or(flags.Out, p.resolvePath(cmp.Or(p.file.Out, "out")))
	if p.stallTimeout, err = parseStallTimeout(flags.StallTimeout); err != nil {
		return nil, err
	}
	if _, err := pattern.Compile(flags.Exclude...); err != nil {
		return nil, Usagef("--exclude: %w", err)
	}
	return p, errors.Join(p.parseShard(), p.checkGuards())
}

// Prepare opens the profiles and templates, and fails if a variable of the project file is not set.
func (p *Project) Prepare() (err error) {
	if p.unsetVariables != nil {
		return p.unsetVariables
	}
	if p.policy, err = p.file.Policy.resolve(); err != nil {
		return err
	}
	if err := p.openProfiles(); err != nil {
		return err
	}
	return p.openDialects()
}

func defaultFile() string {
	for _, name := range []string{"typejig.yaml", "typejig.yml"} {
		if _, err := os.Stat(name); err == nil {
			return name
		}
	}
	return ""
}

func (p *Project) openProfiles() (err error) {
	var folders []string
	folders, p.absentProfiles = p.folders(p.file.ProfilePaths, "profiles")
	p.Profiles, err = profile.NewLibrary(folders...)
	return err
}

func (p *Project) openDialects() error {
	folders, err := p.folders(p.file.TemplatePaths, "templates")
	if err != nil {
		return err
	}
	if p.Dialects, err = dialect.NewLibrary(folders...); err != nil {
		return err
	}
	return p.chooseTargets()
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
