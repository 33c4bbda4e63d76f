// Package project runs a typejig project: it resolves its exports, and exports, loads, publishes and compares them.
// It is given its drivers and its environment, returns values, and prints nothing.
//
// An export passes through four stages, each a value that is complete when it exists: it is selected from an entry
// of the project file, described by its source, resolved by the profiles or the catalog, and planned for its files
// and targets. An Export reports how far it got.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/internal/pattern"
	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Options say which project to open, and what it may reach. Only Drivers must be set.
type Options struct {
	Drivers Drivers
	// Path is the project file. By default it is typejig.yaml, if that is there and IgnoreFile is not set.
	Path       string
	IgnoreFile bool
	// Settings outrank the project file, and can stand in for it.
	Settings Settings
	// LookupEnv gives the values of the file's ${VARIABLES}. By default it is os.LookupEnv.
	LookupEnv func(name string) (value string, isSet bool)
	// Stdin is the source "-".
	Stdin io.Reader
	// OnEvent, if set, is told what goes on, one event at a time.
	OnEvent func(Event)
}

// Project is a project file, if there is one, under the settings of one command. It keeps its connections, and
// the tables that it has listed, until it is closed. It is not safe for concurrent use.
type Project struct {
	drivers   Drivers
	settings  Settings
	lookupEnv func(string) (string, bool)
	stdin     io.Reader
	onEvent   func(Event)

	path string
	file file
	// out is the folder or URI under which the exports lie.
	out          string
	shard        shard
	stallTimeout time.Duration
	catalog      *catalog.Store

	// rules and targets are opened when they are first needed, since a load does without the first.
	rules   *rules
	targets *targets
	// databases are the connections so far, or why they failed, by location.
	databases map[string]connection
	closers   []io.Closer
}

// rules are what decides a layout that is not published.
type rules struct {
	profiles *profile.Library
	policy   profile.Policy
	// absent says that a folder of profiles is missing, which published exports can bear.
	absent error
}

// Open reads the project file, and reaches nothing else.
func Open(options Options) (p *Project, err error) {
	if options.Drivers.OpenRoot == nil || len(options.Drivers.Formats) == 0 {
		return nil, errors.New("the project has no drivers: set Options.Drivers to drivers.All()")
	}
	p = &Project{
		drivers: options.Drivers, settings: options.Settings, lookupEnv: options.LookupEnv, stdin: options.Stdin,
		onEvent: oneAtATime(options.OnEvent), path: options.Path, databases: map[string]connection{},
	}
	if p.lookupEnv == nil {
		p.lookupEnv = os.LookupEnv
	}
	if p.stdin == nil {
		p.stdin = strings.NewReader("")
	}
	if p.path == "" && !options.IgnoreFile {
		p.path = defaultFile()
	}
	if err := p.readFile(); err != nil {
		return nil, err
	}
	p.out = cmp.Or(p.settings.Out, p.resolvePath(cmp.Or(p.file.Out, "out")))
	p.catalog = catalog.NewStore(p.resolvePath(cmp.Or(p.file.Catalog, "catalog")))
	if err := p.parseSettings(); err != nil {
		return nil, err
	}
	return p, nil
}

func oneAtATime(onEvent func(Event)) func(Event) {
	var turn sync.Mutex
	return func(event Event) {
		if onEvent != nil {
			turn.Lock()
			defer turn.Unlock()
			onEvent(event)
		}
	}
}

func defaultFile() string {
	for _, name := range []string{"typejig.yaml", "typejig.yml"} {
		if _, err := os.Stat(name); err == nil {
			return name
		}
	}
	return ""
}

func (p *Project) readFile() error {
	if p.path == "" {
		return nil
	}
	data, err := yamlfile.ReadPath(p.path)
	if err != nil {
		return err
	}
	p.file, err = p.parseFile(data)
	return err
}

func (p *Project) parseSettings() (err error) {
	if p.stallTimeout, err = parseStallTimeout(p.settings.StallTimeout); err != nil {
		return err
	}
	if p.shard, err = parseShard(p.settings.Shard); err != nil {
		return err
	}
	if _, err := p.settings.readOptions(ReadOptions{}); err != nil {
		return err
	}
	if _, err := pattern.Compile(p.settings.Exclude...); err != nil {
		return usagef("--exclude: %w", err)
	}
	if serverurl.Scheme(p.out) == "" && serverurl.HoldsPassword(p.out) {
		return usagef("out is a folder or a bucket, and this is a connection string: give a database to --to")
	}
	return p.checkGuards()
}

// Path returns the project's file, or nothing if there is none.
func (p *Project) Path() string { return p.path }

// Libraries returns the project's profiles and templates, the built-in ones among them.
func (p *Project) Libraries() (*profile.Library, *dialect.Library, error) {
	if err := p.prepare(); err != nil {
		return nil, nil, err
	}
	return p.rules.profiles, p.targets.dialects, nil
}

// Targets returns those that the settings name, or else those of the project file.
func (p *Project) Targets() ([]*dialect.Dialect, error) {
	if err := p.prepare(); err != nil {
		return nil, err
	}
	return p.targets.chosen, nil
}

// prepare opens all that resolving needs, and fails if a variable of the project file is not set.
func (p *Project) prepare() error {
	if p.file.unsetVariables != nil {
		return p.file.unsetVariables
	}
	if err := p.openRules(); err != nil {
		return err
	}
	return p.openTargets()
}

func (p *Project) openRules() error {
	if p.rules != nil {
		return nil
	}
	policy, err := p.file.Policy.resolve()
	if err != nil {
		return err
	}
	folders, absent := p.folders(p.file.ProfilePaths, "profiles")
	profiles, err := profile.NewLibrary(folders...)
	if err != nil {
		return err
	}
	profiles.SetKinds(p.drivers.kinds())
	p.rules = &rules{profiles: profiles, policy: policy, absent: absent}
	return nil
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
	if serverurl.Scheme(path) != "" {
		return serverurl.RedactObject(path)
	}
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
	p.closers = nil
	clear(p.databases)
	return errors.Join(errs...)
}

// keep returns a new slice of the items that are wanted.
func keep[T any](all []T, wanted func(T) bool) (kept []T) {
	for _, item := range all {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
