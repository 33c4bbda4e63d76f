//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A warehouse is what --to names. Each dataset goes into a table of its own name.
type warehouse interface {
	fmt.Stringer
	to() string
	read(d dataset) (contents, error)
	drop(datasets []dataset) error
}

type duckdbFile struct {
	cli  *duckdbCLI
	path string
}

func (duckdbFile) String() string { return "DuckDB" }

func (f duckdbFile) to() string { return f.path }

func (f duckdbFile) read(d dataset) (found contents, err error) {
	// A file that was cut short within its headers has no tables. The next load has to cope with it.
	const headerBytes = 3 * 4096
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return contents{}, nil
	}
	if err != nil || info.Size() < headerBytes {
		return contents{}, err
	}
	// Being read-only, the reader leaves a killed load's log for typejig to recover.
	if _, err := f.cli.run(fmt.Sprintf("ATTACH '%s' AS warehouse (READ_ONLY)", f.path)); err != nil {
		return contents{}, err
	}
	defer func() {
		_, detachErr := f.cli.run("DETACH warehouse")
		err = errors.Join(err, detachErr)
	}()
	matches, err := f.cli.query("table_name", "duckdb_tables() WHERE table_name = '"+d.name+"'")
	if err != nil || len(matches) == 0 {
		return contents{}, err
	}
	return f.cli.read("warehouse." + d.name)
}

// drop removes the whole file, so that loads also create one.
func (f duckdbFile) drop([]dataset) error {
	return errors.Join(os.RemoveAll(f.path), os.RemoveAll(f.path+".wal"))
}

// serverDatabase is a second database of the source's server.
type serverDatabase struct{ server *server }

func (s serverDatabase) String() string { return s.server.name }

func (s serverDatabase) to() string { return s.server.warehouseURL() }

func (s serverDatabase) read(d dataset) (contents, error) {
	const find = "SELECT table_name FROM information_schema.tables WHERE table_schema = %s AND table_name = '%s'"
	matches, err := queryLines(s.server.warehouseDB, fmt.Sprintf(find, s.server.currentSchema(), d.name))
	if err != nil || len(matches) == 0 {
		return contents{}, err
	}
	lines, err := queryLines(s.server.warehouseDB, s.server.selectLines(d.name))
	return contentsOf(lines), err
}

// drop leaves the ledger of loads, as a user would.
func (s serverDatabase) drop(datasets []dataset) error {
	for _, d := range datasets {
		if _, err := s.server.warehouseDB.Exec("DROP TABLE IF EXISTS " + d.name); err != nil {
			return err
		}
	}
	return nil
}
