package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/project"
	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/drivers/duckdb"
	"github.com/typejig/typejig/drivers/mysql"
	"github.com/typejig/typejig/drivers/postgres"
	"github.com/typejig/typejig/drivers/storage"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/serverurl"
)

func newLoad() *cobra.Command {
	command := &cobra.Command{
		Use:   "load [EXPORT...] --to DATABASE",
		Short: "Load finished exports into a database, by their own manifests",
		Example: `  typejig load --to warehouse.duckdb
  typejig load orders --out exports --to "$WAREHOUSE_URL" --schema raw --if-exists replace`,
		RunE: action(runLoads),
	}
	command.Flags().String("to", "", "the `database`: a FILE.duckdb, or a postgres://, mysql:// or mariadb:// URL")
	addTableFlags(command)
	addExportFlags(command)
	// A load reads no source, but takes the flags that its export was given.
	for _, name := range strings.Fields("source table exclude views query where encoding locale input-format profile column mode chunk-by-key chunk-rows parallel part-size file-format compression") {
		command.Flags().Lookup(name).Hidden = true
	}
	return command
}

func runLoads(in *invocation) error {
	if in.To == "" {
		return project.Usagef("say where to load with --to, such as --to warehouse.duckdb")
	}
	destination, err := in.openDestination()
	if err != nil {
		return err
	}
	defer destination.Close()
	root, err := storage.Open(in.ctx, in.Out)
	if err != nil {
		return err
	}
	defer root.Close()
	folders := in.FolderNames(in.args)
	if folders == nil {
		if folders, err = root.Folders(in.ctx); err != nil {
			return err
		}
	}
	if len(folders) == 0 {
		return fmt.Errorf("there is no export under %s: run typejig export first, or give --out", in.Out)
	}
	var failed []string
	for _, name := range folders {
		loaded, err := destination.load(root.Folder(name))
		fmt.Fprint(in.stdout, loaded)
		if in.ctx.Err() != nil {
			return in.ctx.Err()
		}
		name = export.NameOfFolder(name)
		if in.failed(name, err) {
			failed = append(failed, name)
		}
	}
	return summarize(failed, len(folders), "load")
}

// destination is the database that --to names.
type destination struct {
	export.Loader
	in      *invocation
	dialect *dialect.Dialect
	// busy lets parallel exports load one at a time.
	busy sync.Mutex
}

func (in *invocation) openDestination() (*destination, error) {
	loader, err := in.openLoader()
	if err != nil {
		return nil, err
	}
	d, err := in.Dialects.Get(loader.Dialect())
	if err != nil {
		return nil, errors.Join(err, loader.Close())
	}
	return &destination{Loader: loader, in: in, dialect: d}, nil
}

func (in *invocation) openLoader() (export.Loader, error) {
	switch serverurl.Scheme(in.To) {
	case "postgres", "postgresql":
		return postgres.NewLoader(in.ctx, in.To)
	case "mysql", "mariadb":
		return mysql.NewLoader(in.ctx, in.To)
	}
	if serverurl.Scheme(in.To) == "" && slices.Contains([]string{".duckdb", ".ddb", ".db"}, strings.ToLower(filepath.Ext(in.To))) {
		return duckdb.NewLoader(in.To)
	}
	return nil, project.Usagef("--to takes a DuckDB file, whose name ends in .duckdb, or a postgres://, mysql:// or mariadb:// URL")
}

func (d *destination) plan(types *export.TypeManifest, layout schema.Layout, encoding export.Encoding, folder export.Folder) (load export.Load, err error) {
	if encoding.SpreadsheetSafe {
		return load, errSpreadsheetSafe
	}
	load.Table = d.in.TargetTable(d.dialect, types, layout, encoding)
	if folder != nil {
		load.Table.Files.Folder = project.Absolute(folder.String()) + "/" + export.DataFolder
	}
	if load.Plan, err = d.dialect.Plan(load.Table); err != nil {
		return load, err
	}
	for _, finding := range load.Plan.Findings {
		err = errors.Join(err, errors.New(finding.String()))
	}
	return load, err
}

// load returns a line that says what it did.
func (d *destination) load(folder export.Folder) (string, error) {
	d.busy.Lock()
	defer d.busy.Unlock()
	stored, err := export.Open(d.in.ctx, folder, formats) // before anything is copied
	if err != nil {
		return "", err
	}
	if stored.Outdated(d.in.ctx) {
		fmt.Fprintln(d.in.stderr, report.Printable(fmt.Sprintf("%s: warning: the latest export has not finished, so this is the one of %s",
			stored.Manifest.Name, stored.Manifest.FinishedAt.Format(time.RFC3339))))
	}
	folder, remove, err := storage.OnDisk(d.in.ctx, folder)
	defer remove()
	if err != nil {
		return "", err
	}
	finished, err := export.Open(d.in.ctx, folder, formats)
	if err != nil {
		return "", err
	}
	load, err := d.plan(finished.Types, finished.Types.Layout(), finished.Manifest.Encoding, folder)
	if err != nil {
		return "", err
	}
	load.Finished = finished
	report.PlanCautions(d.in.stderr, finished.Manifest.Name, load.Plan)
	if err := finished.Verify(d.in.ctx); err != nil {
		return "", err
	}
	if err := d.Load(d.in.ctx, load); err != nil {
		return "", err
	}
	table := load.Plan.TableName()
	if load.Table.Schema != "" {
		table = load.Table.Schema + "." + table
	}
	return report.Printable(fmt.Sprintf("%s: loaded %s into the table %s of %s",
		finished.Manifest.Name, report.Count(finished.Manifest.Rows, "row"), table, serverurl.Redact(d.in.To))) + "\n", nil
}
