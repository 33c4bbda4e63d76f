package duckdb

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/typejig/typejig/drivers/duckdb/internal/infer"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// csvFileSet matches the columns of its files by name, ignoring case.
type csvFileSet struct {
	inputs  []input
	options Options
	files   []*csvFile
	// places has, for each file, the cell of each column by its name in lower case.
	places []map[string]int
	counts rowCounts
}

func (f *csvFileSet) Describe(ctx context.Context) (schema.Table, error) {
	table := schema.Table{Kind: schema.CSVSource, NullValues: f.options.NullValues}
	rules, err := infer.NewRules(f.options.Locale, f.options.infers())
	if err != nil {
		return table, fmt.Errorf("read: %w", err)
	}
	sheet := infer.NewSheet(rules)
	var differences differences
	for _, in := range f.inputs {
		file, err := openCSV(in, f.options)
		if err != nil {
			return table, err
		}
		names, findings := file.names()
		columns := sheet.AddFile(names, file.Delimiter)
		spare := file.endsInDelimiter()
		err = file.firstScan(ctx, func(cells [][]byte) error {
			spare = spare && cells[len(cells)-1] == nil
			for i, cell := range cells {
				columns[i].Observe(cell)
			}
			return nil
		})
		if err != nil {
			return table, err
		}
		if last := len(names) - 1; spare && sheet.Forget(columns[last]) {
			names, findings = names[:last], findings[:len(findings)-1]
		}
		f.add(file, names)
		table.Delimiter = cmp.Or(table.Delimiter, string(file.Delimiter))
		table.Findings = append(append(table.Findings, findings...), file.findings()...)
		differences.note(in.name, names, sheet.Columns())
	}
	table.Columns = sheet.Columns()
	if len(table.Columns) == 0 {
		return table, fmt.Errorf("%s is empty: it has no header and no rows", f.inputs[0].name)
	}
	f.noteOrigins(table.Columns)
	table.Findings = append(table.Findings, differences.findings()...)
	table.EstimatedRows = f.counts.total()
	return table, nil
}

func (f *csvFileSet) add(file *csvFile, names []string) {
	places := make(map[string]int, len(names))
	for i, name := range names {
		places[strings.ToLower(name)] = i
	}
	f.files = append(f.files, file)
	f.places = append(f.places, places)
	f.counts = append(f.counts, file.rows)
}

// noteOrigins keeps the header of each column that was numbered for repeating a name.
func (f *csvFileSet) noteOrigins(columns []schema.Column) {
	for n, file := range f.files {
		for i, c := range columns {
			place, found := f.places[n][strings.ToLower(c.Name)]
			if !found || !file.HasHeader {
				continue
			}
			written := strings.TrimSpace(file.First.Cells[place])
			if written != "" && !strings.EqualFold(written, c.Name) {
				columns[i].Origin = []string{written}
			}
		}
	}
}

func (f *csvFile) names() ([]string, []schema.Finding) {
	written := make([]string, f.width())
	if !f.HasHeader {
		names, _ := distinctNames(f.name, written)
		return names, nil
	}
	for i, cell := range f.First.Cells {
		written[i] = strings.TrimSpace(cell)
	}
	return distinctNames(f.name, written)
}

// endsInDelimiter reports whether the last column has no name, and so may be no column at all.
func (f *csvFile) endsInDelimiter() bool {
	return f.HasHeader && f.width() > 1 && f.First.Cells[f.width()-1] == ""
}

// findings say which rows were not taken as they might have been meant.
func (f *csvFile) findings() (findings []schema.Finding) {
	warn := func(code, message, fix string) { findings = append(findings, warning(f.name, code, message, fix)) }
	if f.Titles > 0 {
		warn("title_rows", fmt.Sprintf("the header is on line %d, and what stands above it is skipped", f.First.Line),
			fmt.Sprintf("to confirm that, set read: {skip: %d}", f.Skip))
	}
	if !f.HasHeader && f.options.Header == nil && f.width() > 0 {
		warn("no_header", "the first row looks like data, so the columns are named column_1 and so on",
			"set read: {header: true} if it names the columns, or false to confirm")
	}
	if f.emptyRows > 0 {
		warn("empty_rows", fmt.Sprintf("rows with nothing in them are skipped: %d", f.emptyRows),
			"to export them as rows of NULL, set read: {keep_empty_rows: true}")
	}
	return findings
}

func (f *csvFileSet) Read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	const absent = -1
	places, wanted := make([]int, len(scan.Columns)), make([][]byte, len(scan.Columns))
	for n, file := range f.files {
		for i, c := range scan.Columns {
			var found bool
			if places[i], found = f.places[n][strings.ToLower(c.Column.Name)]; !found {
				places[i], wanted[i] = absent, nil
			}
		}
		err := file.scan(ctx, func(cells [][]byte) error {
			for i, place := range places {
				if place != absent {
					wanted[i] = cells[place]
				}
			}
			return appendRow(wanted, rows)
		})
		if err != nil {
			return err
		}
		if file.rows != f.counts[n] {
			return changedError(file.input)
		}
	}
	return nil
}

func (f *csvFileSet) Locate(_ context.Context, row int64) string {
	file, row := f.counts.find(row)
	return f.files[file].locate(row)
}
