// Package source reads DuckDB database files. It goes by the C interface, because database/sql holds the whole
// result and allocates for each value.
package source

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// Kind is the kind of source of every table that the package describes.
const Kind schema.SourceKind = "duckdb"

// file is an open database. DuckDB's lock keeps writers out, so all connections see the same rows.
type file struct {
	db      capi.Database
	dialect *dialect.Dialect
	// catalog is DuckDB's name for the file.
	catalog string
}

// Open returns the database at a path, for reading only.
func Open(ctx context.Context, path string, dialects *dialect.Library) (export.Database, error) {
	absolute, err := dbfile.Locate(path)
	if err != nil {
		return nil, err
	}
	f := &file{}
	if f.dialect, err = dialects.ForSource(string(Kind)); err != nil {
		return nil, err
	}
	if err := f.open(absolute); err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	if err := f.setUp(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), f.Close())
	}
	return dbfile.New(f), nil
}

func (f *file) open(path string) error {
	settings := []struct{ name, value string }{
		{name: "access_mode", value: "READ_ONLY"},
		{name: "autoinstall_known_extensions", value: "false"},
		{name: "autoload_known_extensions", value: "false"},
		// A large sort would otherwise spill beside the file. DuckDB creates and removes the folder.
		{name: "temp_directory", value: filepath.Join(os.TempDir(), "typejig-"+rand.Text())},
	}
	var config capi.Config
	capi.CreateConfig(&config)
	defer capi.DestroyConfig(&config)
	for _, setting := range settings {
		if capi.SetConfig(config, setting.name, setting.value) == capi.StateError {
			return fmt.Errorf("DuckDB refuses the setting %s", setting.name)
		}
	}
	// Without the prefix, DuckDB would open a CSV or SQLite file as if it were a database.
	var message string
	if capi.OpenExt("duckdb:"+path, &f.db, config, &message) != capi.StateError {
		return nil
	}
	if strings.Contains(message, "Could not set lock") {
		return fmt.Errorf("close the program that has it open for writing: %s", message)
	}
	return errors.New(message)
}

// laterSettings can be made only once the file is open. They keep other files, and the machine's zone and locale,
// out of what a query gives.
var laterSettings = []string{
	"enable_external_access = false", "TimeZone = 'UTC'", "Calendar = 'gregorian'", "lock_configuration = true",
}

// setUp confines the database, and learns its name.
func (f *file) setUp(ctx context.Context) error {
	c, err := f.connect()
	if err != nil {
		return err
	}
	defer c.Close()
	for _, setting := range laterSettings {
		if _, err := c.texts(ctx, dbfile.SQL{Text: "SET GLOBAL " + setting}); err != nil {
			return err
		}
	}
	rows, err := c.texts(ctx, dbfile.SQL{Text: "SELECT system.main.current_database()"})
	if err != nil {
		return err
	}
	f.catalog = rows[0][0]
	return nil
}

func (f *file) Connect(context.Context) (dbfile.Conn, error) { return f.connect() }

func (f *file) connect() (*conn, error) {
	c := &conn{file: f}
	if f.db.Ptr == nil || capi.Connect(f.db, &c.handle) == capi.StateError {
		return nil, errors.New("cannot connect to the embedded DuckDB")
	}
	return c, nil
}

func (f *file) Close() error {
	capi.Close(&f.db)
	return nil
}
