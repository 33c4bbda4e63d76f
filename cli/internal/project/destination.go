package project

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/typejig/typejig/drivers/duckdb"
	"github.com/typejig/typejig/drivers/mysql"
	"github.com/typejig/typejig/drivers/postgres"
	"github.com/typejig/typejig/drivers/storage"
	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/load"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/serverurl"
)

// ErrSpreadsheetSafe refuses to load an export whose text was changed for spreadsheets.
var ErrSpreadsheetSafe = errors.New("spreadsheet_safe changes text, so its files cannot be loaded: export without it")

// Destination is the database that --to names.
type Destination struct {
	load.Destination
	project *Project
	// name has no secrets.
	name    string
	dialect *dialect.Dialect
	// busy lets parallel exports load one at a time.
	busy sync.Mutex
}

// OpenDestination connects to the database at a URL, or takes the DuckDB file at a path.
func (p *Project) OpenDestination(ctx context.Context, to string) (*Destination, error) {
	opened, err := openDestination(p.watched(ctx), to)
	if err != nil {
		return nil, err
	}
	d, err := p.Dialects.Get(opened.Dialect())
	if err == nil && p.lacksSchema(d) {
		err = p.unsetVariables
	}
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return &Destination{Destination: opened, project: p, name: serverurl.Redact(to), dialect: d}, nil
}

// lacksSchema reports whether a target's schema is a variable that has no value.
func (p *Project) lacksSchema(d *dialect.Dialect) bool {
	written := p.settings[d.Name].Schema
	return p.flags.Schema == "" && written.Value == "" && written.Written != ""
}

func openDestination(ctx context.Context, to string) (load.Destination, error) {
	switch serverurl.Scheme(to) {
	case "postgres", "postgresql":
		return postgres.NewDestination(ctx, to)
	case "mysql", "mariadb":
		return mysql.NewDestination(ctx, to)
	}
	if serverurl.Scheme(to) == "" && slices.Contains([]string{".duckdb", ".ddb", ".db"}, strings.ToLower(filepath.Ext(to))) {
		return duckdb.NewDestination(to)
	}
	return nil, Usagef("--to takes a DuckDB file, whose name ends in .duckdb, or a postgres://, mysql:// or mariadb:// URL")
}

// plan returns a load of a layout, whose files lie in the project's out folder.
func (d *Destination) plan(types *export.TypeManifest, layout schema.Layout, encoding export.Encoding) (export.Load, error) {
	return d.planTable(d.project.TargetTable(d.dialect, types, layout, encoding), encoding)
}

func (d *Destination) planTable(table dialect.Table, encoding export.Encoding) (planned export.Load, err error) {
	if encoding.SpreadsheetSafe {
		return planned, ErrSpreadsheetSafe
	}
	planned.Table = table
	if planned.Plan, err = d.dialect.Plan(table); err != nil {
		return planned, err
	}
	for _, finding := range planned.Plan.Findings {
		err = errors.Join(err, errors.New(finding.String()))
	}
	return planned, err
}

// LoadOutcome is how one load ended.
type LoadOutcome struct {
	// Name is the export's. Table and Database say where it went.
	Name, Table, Database string
	load.Result
	// Where is the export's filter, if it has one.
	Where   string
	Elapsed time.Duration
	Err     error
}

type loadRequest struct {
	name      string
	folder    export.Folder
	maxShrink *float64
	resume    bool
	// plan, if set, is that of the export which the caller has just written.
	plan string
}

func (d *Destination) load(ctx context.Context, request loadRequest) LoadOutcome {
	d.busy.Lock()
	defer d.busy.Unlock()
	outcome := LoadOutcome{Name: request.name, Database: d.name}
	started := time.Now()
	outcome.Err = d.run(ctx, request, &outcome)
	outcome.Elapsed = time.Since(started)
	if outcome.Err == nil {
		d.project.emit(Loaded{outcome})
	}
	return outcome
}

func (d *Destination) run(ctx context.Context, request loadRequest, outcome *LoadOutcome) error {
	p := d.project
	held, err := storage.Hold(ctx, request.folder)
	if err != nil {
		return err
	}
	defer held.Release()
	finished, err := export.Open(ctx, held.Folder, formats)
	if err != nil {
		return err
	}
	if request.plan != "" && request.plan != finished.Manifest.Plan {
		return fmt.Errorf("another run has meanwhile put a different export into %s: export again", request.folder)
	}
	table := p.TargetTable(d.dialect, finished.Types, finished.Types.Layout(), finished.Manifest.Encoding)
	table.Files.Folder = Absolute(held.Path) + "/" + export.DataFolder
	planned, err := d.planTable(table, finished.Manifest.Encoding)
	if err != nil {
		return err
	}
	planned.Finished = finished
	outcome.Table = strings.TrimPrefix(table.Schema+"."+planned.Plan.TableName(), ".")
	outcome.Where = finished.Manifest.Where
	for _, caution := range planned.Plan.Cautions {
		p.emit(Cautioned{Name: request.name, Finding: caution})
	}
	if err := finished.Verify(ctx); err != nil {
		return err
	}
	outcome.Result, err = load.Run(ctx, d.Destination, load.Job{
		Load: planned, MaxShrink: request.maxShrink, Resume: request.resume,
		Warn: func(message string) { p.warn(request.name, "%s", message) },
	})
	return err
}

// Compare lists what keeps a live table from holding an export's values.
func (d *Destination) Compare(ctx context.Context, e *Export) (changes []catalog.Change, err error) {
	if e.Vanished {
		return nil, nil
	}
	planned, err := d.plan(&e.Types, e.Layout, e.Encoding)
	if err != nil {
		return nil, err
	}
	existing, err := d.Columns(ctx, planned.Table.Schema, planned.Plan.TableName())
	if err != nil {
		return nil, err
	}
	if len(existing) == 0 {
		return []catalog.Change{{Class: catalog.Safe, Kind: "added", To: "the database has no table " + planned.Plan.TableName()}}, nil
	}
	shortfalls, err := planned.Plan.Shortfalls(existing)
	for _, s := range shortfalls {
		change := catalog.Change{Class: catalog.Breaking, Kind: "narrower", Column: s.Column, From: s.Has, To: s.Needs}
		if s.Has == "" {
			change.Kind = "missing"
		}
		changes = append(changes, change)
	}
	return changes, err
}
