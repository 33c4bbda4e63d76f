package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/osfile"
	"github.com/typejig/typejig/internal/serverurl"
)

// targets are the project's templates, and what it says of each.
type targets struct {
	dialects *dialect.Library
	// settings are by a target's own name, however the project file spells it.
	settings map[string]targetSettings
	// chosen are those that the settings name, or else those of the project file.
	chosen []*dialect.Dialect
}

func (p *Project) openTargets() error {
	if p.targets != nil {
		return nil
	}
	folders, err := p.folders(p.file.TemplatePaths, "templates")
	if err != nil {
		return err
	}
	t := &targets{settings: map[string]targetSettings{}}
	if t.dialects, err = dialect.NewLibrary(folders...); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.file.Targets)) {
		if err := t.add(name, p.file.Targets[name]); err != nil {
			return fmt.Errorf("%s: %w", p.file.Targets[name].At, err)
		}
	}
	if len(p.settings.Targets) > 0 {
		if err := t.choose(p.settings.Targets); err != nil {
			return err
		}
	}
	p.targets = t
	return nil
}

func (t *targets) add(name string, settings targetSettings) error {
	d, err := t.dialects.Get(name)
	if err != nil {
		return err
	}
	t.settings[d.Name] = settings
	t.chosen = append(t.chosen, d)
	return d.CheckSettings(dialect.Table{
		IdentifierCase: settings.IdentifierCase, IfExists: settings.IfExists, Options: settings.TableOptions.joined(),
	})
}

func (t *targets) choose(names []string) error {
	t.chosen = nil
	for _, name := range names {
		d, err := t.dialects.Get(strings.TrimSpace(name))
		if errors.Is(err, dialect.ErrUnknown) {
			return UsageError{Err: err}
		}
		if err != nil {
			return err
		}
		if !slices.Contains(t.chosen, d) {
			t.chosen = append(t.chosen, d)
		}
	}
	return nil
}

func (o tableOptions) joined() map[string]string {
	options := make(map[string]string, len(o))
	for name, values := range o {
		options[name] = strings.Join(values, ", ")
	}
	return options
}

// byTarget rekeys a map from any spelling of a target to its name.
func byTarget[V any](library *dialect.Library, values map[string]V) (map[string]V, error) {
	if len(values) == 0 {
		return nil, nil
	}
	named := make(map[string]V, len(values))
	for _, spelling := range slices.Sorted(maps.Keys(values)) {
		d, err := library.Get(spelling)
		if err != nil {
			return nil, err
		}
		named[d.Name] = values[spelling]
	}
	return named, nil
}

// targetTable returns an export as one target is to get it.
func (p *Project) targetTable(
	d *dialect.Dialect, types *export.TypeManifest, layout schema.Layout, encoding export.Encoding,
) dialect.Table {
	own := p.targets.settings[d.Name]
	options := own.TableOptions.joined()
	maps.Copy(options, types.TableOptions[d.Name])
	root := strings.TrimSuffix(cmp.Or(p.settings.Location, own.Location, p.absoluteOut()), "/")
	return dialect.Table{
		Name: types.TargetTable, Layout: layout, Options: options,
		Schema: cmp.Or(p.settings.Schema, types.TargetSchema, own.Schema.Value), IdentifierCase: own.IdentifierCase,
		IfExists: p.ifExists(d),
		Files: dialect.Files{
			Folder: root + "/" + export.FolderName(types.Name) + "/" + export.DataFolder,
			Format: encoding.FileFormat, Compression: encoding.Compression, Extension: encoding.Extension(),
		},
	}
}

func (p *Project) ifExists(d *dialect.Dialect) dialect.IfExists {
	return cmp.Or(dialect.IfExists(p.settings.IfExists), p.targets.settings[d.Name].IfExists)
}

// absoluteOut returns the out folder as SQL that runs from anywhere must name it.
func (p *Project) absoluteOut() string {
	if serverurl.Scheme(p.out) != "" {
		return serverurl.Redact(p.out)
	}
	return osfile.Absolute(p.out)
}
