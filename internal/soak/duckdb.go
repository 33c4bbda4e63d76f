//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// duckdbCLI reads Parquet and DuckDB files. One process serves a round, since starting it costs more than a check.
type duckdbCLI struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Scanner
}

func startDuckDB() (*duckdbCLI, error) {
	// Without the cache, a file that is replaced under its old name is read anew.
	const setup = "SET enable_external_file_cache = false; SET autoinstall_known_extensions = false; SET threads = 1"
	cmd := exec.Command(os.Getenv("TYPEJIG_TEST_DUCKDB"),
		"-init", os.DevNull, "-batch", "-list", "-noheader", "-cmd", setup)
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting TYPEJIG_TEST_DUCKDB: %w", err)
	}
	return &duckdbCLI{cmd: cmd, input: input, output: bufio.NewScanner(output)}, nil
}

func (d *duckdbCLI) Close() error { return errors.Join(d.input.Close(), d.cmd.Wait()) }

// valueMark starts each line of a result. Any other line is part of an error.
const valueMark = "value:"

func (d *duckdbCLI) run(statement string) (values []string, err error) {
	const endMark = "end of output"
	if _, err := fmt.Fprintf(d.input, "%s;\n.print %s\n", statement, endMark); err != nil {
		return nil, err
	}
	var complaints []string
	for d.output.Scan() {
		line := d.output.Text()
		value, isValue := strings.CutPrefix(line, valueMark)
		switch {
		case isValue:
			values = append(values, value)
		case line != endMark:
			complaints = append(complaints, line)
		case len(complaints) > 0:
			return nil, fmt.Errorf("DuckDB: %s", strings.Join(complaints, "\n"))
		default:
			return values, nil
		}
	}
	return nil, fmt.Errorf("DuckDB has ended: %s", strings.Join(complaints, "\n"))
}

func (d *duckdbCLI) query(expression, from string) ([]string, error) {
	return d.run(fmt.Sprintf("SELECT '%s' || %s FROM %s", valueMark, expression, from))
}

func (d *duckdbCLI) read(from string) (contents, error) {
	lines, err := d.query(lineSQL("strftime(seen, '%Y-%m-%d %H:%M:%S.%f')", "hex(note)"), from)
	return contentsOf(lines), err
}
