package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/csv"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Compressions lists the choices for each file format, the default first.
var Compressions = map[string][]string{"parquet": {"snappy", "zstd", "gzip", "none"}, "csv": {"none", "gzip"}}

// resolve applies an export's profiles and overrides to a table. The findings are about the project's own file.
func (p *Project) resolve(e *Export, table schema.Table) (result *profile.Result, findings []schema.Finding, err error) {
	own := e.options.Profiles
	if own == nil && e.entry.Feed == "" {
		own = p.file.DefaultProfiles
	}
	request := profile.Request{
		Table: table, Overrides: e.options.Columns, Policy: p.policy, Connection: e.connection, Namespace: e.options.Namespace,
	}
	if request.Profiles, err = p.attach(own, &findings); err != nil {
		return nil, nil, err
	}
	if request.Required, err = p.attach(p.file.RequiredProfiles, &findings); err != nil {
		return nil, nil, err
	}
	if e.entry.Feed != "" {
		if request.Feed, err = p.feed(e.entry.Feed, e.options.Namespace); err != nil {
			findings = append(findings, failure(e.options.At, "missing_feed", err.Error(), ""))
		}
	}
	for _, path := range e.paths {
		request.Paths = append(request.Paths, p.relativePath(path))
	}
	for _, column := range slices.Sorted(maps.Keys(request.Overrides)) {
		override := request.Overrides[column]
		if override.SQLType, err = byTarget(p.Dialects, override.SQLType); err != nil {
			findings = append(findings, failure(override.At, "bad_setting", "sql_type: "+err.Error(), ""))
		}
		request.Overrides[column] = override
	}
	if e.sourceErr == nil {
		result = profile.Resolve(request)
	}
	return result, findings, nil
}

func (p *Project) attach(names []yamlfile.Text, findings *[]schema.Finding) (profiles []*profile.Profile, err error) {
	for _, name := range names {
		if _, isFile := yamlfile.Name(name.Value); isFile && name.File != "" {
			name.Value = p.resolvePath(name.Value)
		}
		switch attached, err := p.Profiles.Get(name.Value); {
		case errors.Is(err, profile.ErrNotFound):
			*findings = append(*findings, failure(name.Position, "missing_profile", err.Error(), ""))
		case err != nil:
			return nil, err
		default:
			profiles = append(profiles, attached)
		}
	}
	return profiles, nil
}

// plan completes a resolved export with its encoding and its targets.
func (p *Project) plan(e *Export, use Use) error {
	e.Types = export.TypeManifest{Name: e.Name, TargetTable: cmp.Or(e.options.TargetTable, e.Name), Columns: []export.ColumnTypes{}}
	if e.result == nil {
		return nil
	}
	if e.Published != nil && use != Fresh {
		e.Types.TargetTable = e.Published.TargetTable
	}
	e.Findings = append(e.Findings, e.result.Findings...)
	e.Layout, e.Traces, e.Where = e.result.Layout, e.result.Traces, e.options.Where.Value
	if e.database != nil {
		e.TextEncoding = cmp.Or(p.flags.Encoding, e.entry.Read.Encoding)
	}
	e.Types.Comment, e.Types.PrimaryKey = e.Layout.Source.Comment, e.Layout.PrimaryKey
	if e.Reader != nil {
		e.chooseMode()
	}
	p.chooseSizes(e)
	e.chooseEncoding()
	if e.Encoding.SpreadsheetSafe && len(p.flags.Targets) > 0 {
		e.fail(e.options.At, "bad_setting", "spreadsheet_safe changes text, so its files cannot be loaded", "leave out --target, or spreadsheet_safe")
	}
	if p.chooseTableOptions(e) && !e.Encoding.SpreadsheetSafe {
		for _, d := range p.Targets {
			plan, err := d.Plan(p.TargetTable(d, &e.Types, e.Layout, e.Encoding))
			if err != nil {
				return err
			}
			e.Plans, e.Findings = append(e.Plans, plan), append(e.Findings, plan.Findings...)
		}
	}
	e.Types.Columns = export.DescribeColumns(e.Layout, e.Plans)
	return nil
}

func (e *Export) chooseEncoding() {
	o := e.options
	format := strings.ToLower(cmp.Or(o.FileFormat, "parquet"))
	choices, known := Compressions[format]
	if !known {
		e.fail(o.At, "bad_setting", fmt.Sprintf("unknown file_format %q", o.FileFormat), "write parquet or csv")
		return
	}
	e.Encoding = export.Encoding{
		FileFormat: format, Compression: strings.ToLower(cmp.Or(o.Compression, choices[0])),
		SpreadsheetSafe: o.SpreadsheetSafe != nil && *o.SpreadsheetSafe,
	}
	if !slices.Contains(choices, e.Encoding.Compression) {
		e.fail(o.At, "bad_setting", fmt.Sprintf("%s has no compression %q", format, o.Compression), "choose from "+strings.Join(choices, ", "))
	}
	if format == "csv" {
		e.Findings = append(e.Findings, csv.Check(e.Layout)...)
	} else if e.Encoding.SpreadsheetSafe {
		e.fail(o.At, "bad_setting", "spreadsheet_safe is for CSV", "set file_format: csv, or remove it")
	}
}

// chooseTableOptions reports whether the export's table_options are sound.
func (p *Project) chooseTableOptions(e *Export) bool {
	written, err := byTarget(p.Dialects, e.options.TableOptions)
	e.Types.TableOptions = map[string]map[string]string{}
	for _, target := range slices.Sorted(maps.Keys(written)) {
		e.Types.TableOptions[target] = written[target].joined()
		d, _ := p.Dialects.Get(target) // byTarget has found it
		err = errors.Join(err, d.CheckSettings(p.TargetTable(d, &e.Types, schema.Layout{}, e.Encoding)))
	}
	if err != nil {
		e.fail(e.options.At, "bad_setting", "table_options: "+err.Error(), "")
	}
	return err == nil
}
