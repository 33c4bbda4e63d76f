package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/serverurl"
)

func (p *Project) chooseTargets() error {
	p.settings = map[string]targetSettings{}
	for _, name := range slices.Sorted(maps.Keys(p.file.Targets)) {
		settings := p.file.Targets[name]
		d, err := p.Dialects.Get(name)
		if err == nil {
			err = d.CheckSettings(dialect.Table{IdentifierCase: settings.IdentifierCase, IfExists: settings.IfExists, Options: settings.TableOptions.joined()})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", settings.At, err)
		}
		p.settings[d.Name] = settings
		if len(p.flags.Targets) == 0 {
			p.Targets = append(p.Targets, d)
		}
	}
	for _, name := range p.flags.Targets {
		d, err := p.Dialects.Get(strings.TrimSpace(name))
		if errors.Is(err, dialect.ErrUnknown) {
			return UsageError{err}
		}
		if err != nil {
			return err
		}
		if !slices.Contains(p.Targets, d) {
			p.Targets = append(p.Targets, d)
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

// TargetTable returns an export as one target is to get it.
func (p *Project) TargetTable(d *dialect.Dialect, types *export.TypeManifest, layout schema.Layout, encoding export.Encoding) dialect.Table {
	settings := p.settings[d.Name]
	options := settings.TableOptions.joined()
	maps.Copy(options, types.TableOptions[d.Name])
	root := cmp.Or(p.flags.Location, settings.Location, Absolute(p.Out))
	return dialect.Table{
		Name: types.TargetTable, Layout: layout, Options: options,
		Schema: cmp.Or(p.flags.Schema, settings.Schema.Value), IdentifierCase: settings.IdentifierCase,
		IfExists: cmp.Or(dialect.IfExists(p.flags.IfExists), settings.IfExists),
		Files: dialect.Files{
			Folder: strings.TrimSuffix(root, "/") + "/" + export.FolderName(types.Name) + "/" + export.DataFolder,
			Format: encoding.FileFormat, Compression: encoding.Compression, Extension: encoding.Extension(),
		},
	}
}

// Absolute returns a folder as SQL that runs from anywhere must name it.
func Absolute(folder string) string {
	if serverurl.Scheme(folder) != "" {
		return serverurl.Redact(folder)
	}
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	return filepath.ToSlash(folder)
}
