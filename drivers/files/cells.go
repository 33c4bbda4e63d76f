package files

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/typejig/typejig/drivers/files/internal/infer"
	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/drivers/files/internal/sniff"
	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/cores"
)

// cellFormat makes one table of CSV files or of workbooks. It matches their columns by name, ignoring case.
type cellFormat struct {
	options
	kind  schema.SourceKind
	rules *infer.Rules
	sheet *infer.Sheet
	// delimiter is the first file's.
	delimiter string
	// origins has the header of each column that was numbered for repeating a name, by its name in lower case.
	origins map[string]string
	// evidence holds spare *[]infer.Cells.
	evidence sync.Pool
}

func newCellFormat(kind schema.SourceKind, o options, rules *infer.Rules) *cellFormat {
	sheet := infer.NewSheet(rules, kind)
	return &cellFormat{options: o, kind: kind, rules: rules, sheet: sheet, origins: map[string]string{}}
}

// cellSource is a CSV file or a sheet.
type cellSource interface {
	// findHead reads the first rows.
	findHead(ctx context.Context, known sniff.Known) (sniff.Head, error)
	// withRows calls use with the rows from the head's first on, or from before that.
	withRows(ctx context.Context, use func(grid.Reader) error) error
}

// cellFile is a CSV file or a sheet that has been surveyed.
type cellFile struct {
	*cellFormat
	in     *input.Input
	source cellSource
	sniff.Head
	// delimiter is empty for a sheet.
	delimiter string
	// names has a name for each cell of a row, which is empty if that is no column.
	// places is its inverse, in lower case.
	names  []string
	places map[string]int
	// isObserved is set once every row has been tallied, which a later reading need not do again.
	isObserved bool

	// These last only until the file has joined.
	columns  []infer.Cells
	seen     tally
	findings []schema.Finding
}

func (f *cellFile) width() int { return len(f.First.Cells) }

func (f *cellFile) isSheet() bool { return f.kind == schema.XLSXSource }

// unit is what the places of the file are called.
func (f *cellFile) unit() string {
	if f.isSheet() {
		return "row"
	}
	return "line"
}

func (c *cellFormat) survey(ctx context.Context, in *input.Input) (file, error) {
	f := &cellFile{cellFormat: c, in: in}
	if f.source = (&csvSource{file: f}); f.isSheet() {
		f.source = &sheetSource{file: f}
	}
	var err error
	if f.Head, err = f.source.findHead(ctx, sniff.Known{Skips: c.Skip != nil, Header: c.Header}); err != nil {
		return nil, err
	}
	if err := f.checkHead(); err != nil {
		return nil, err
	}
	f.columns = make([]infer.Cells, f.width())
	if c.readsOnce {
		return f, nil
	}
	return f, f.observe(ctx)
}

func (f *cellFile) checkHead() error {
	line := f.First.Line
	switch written := strings.Join(f.First.Cells, ""); {
	case f.HasHeader && strings.Contains(written, "\x00"):
		return f.in.Faultf("line %d holds NUL bytes: "+
			"if it is UTF-16 text, give --encoding or read: {encoding: ...} as utf-16le or utf-16be", line)
	case f.width() > grid.MaxColumns || f.First.Fault == grid.TooWide:
		return f.in.Faultf("has more than the limit of %d columns", grid.MaxColumns)
	case f.HasHeader && !utf8.ValidString(written):
		return f.in.Faultf("line %d %s: %s", line, notValid(f.in), nameEncoding)
	case f.First.Fault != grid.Sound:
		return f.in.Faultf("line %d: %s: %s", line, brokenQuote, f.quoteAdvice([]byte(written)))
	case f.IsDoubtful && f.Titles > 0:
		return f.in.Faultf("starts with a %s that may be a title or data: if it is data, set read: {header: false}; "+
			"if %s %d is the header, set read: {skip: %d}", f.unit(), f.unit(), line, line-1)
	case f.IsDoubtful:
		return f.in.Faultf("%s %d has only its first cell, so it may be data or the header: "+
			"set read: {header: false} or {header: true}", f.unit(), line)
	}
	return nil
}

// observed is what one block has shown.
type observed struct {
	columns *[]infer.Cells
	tally
}

// observe reads every row for the columns' types.
func (f *cellFile) observe(ctx context.Context) error {
	var atEnd tally
	produce := func(ctx context.Context, start func(func() (observed, error)) error) (err error) {
		atEnd, err = f.eachPiece(ctx, func(p piece) error {
			return start(func() (observed, error) { return f.observePiece(p) })
		})
		return err
	}
	err := cores.InOrder(ctx, cores.Count()+1, produce, func(block observed) error {
		defer f.evidence.Put(block.columns)
		for i := range f.columns {
			f.columns[i].Merge(&(*block.columns)[i])
		}
		f.seen.add(block.tally)
		return nil
	})
	f.seen.add(atEnd)
	f.isObserved = true
	return f.in.Explain(err)
}

func (f *cellFile) observePiece(p piece) (observed, error) {
	defer p.release()
	result := observed{columns: f.takeEvidence()}
	columns := *result.columns
	observeRow := func(cells []grid.Cell, _ int64) error {
		for i, cell := range cells {
			if text := p.Bytes(cell.Span); !f.isNull(cell.Kind, text) {
				columns[i].Observe(cell.Kind, text, f.rules)
			}
		}
		return nil
	}
	var err error
	result.tally, err = f.eachRow(p, observeRow, func(badRow) error { return nil })
	return result, err
}

func (f *cellFile) takeEvidence() *[]infer.Cells {
	columns, _ := f.evidence.Get().(*[]infer.Cells)
	if columns == nil || len(*columns) != f.width() {
		return new(make([]infer.Cells, f.width()))
	}
	for i := range *columns {
		(*columns)[i].Reset()
	}
	return columns
}

func (f *cellFile) join() (summary, error) {
	written := make([]string, f.width())
	for i := 0; f.HasHeader && i < len(written); i++ {
		written[i] = strings.TrimSpace(f.First.Cells[i])
	}
	f.names, f.places = distinctNames(written), map[string]int{}
	own := summary{rows: f.seen.rows, findings: f.findings}
	for i, name := range f.names {
		if written[i] == "" && f.isSpare(i) {
			f.names[i] = ""
			continue
		}
		f.places[strings.ToLower(name)] = i
		f.sheet.Add(name, &f.columns[i], f.delimiter)
		own.names = append(own.names, name)
		if f.HasHeader && name != written[i] {
			own.findings = append(own.findings, renamed(f.in.Name, i, written[i], name))
		}
		if written[i] != "" && name != written[i] {
			f.origins[strings.ToLower(name)] = written[i]
		}
	}
	f.cellFormat.delimiter = cmp.Or(f.cellFormat.delimiter, f.delimiter)
	own.findings = slices.Concat(own.findings, f.headFindings(), f.rowFindings(f.seen))
	f.columns, f.findings = nil, nil
	return own, nil
}

// isSpare reports whether a place without a name is no column: a delimiter that ends each line, or a sheet's margin.
func (f *cellFile) isSpare(place int) bool {
	name := f.names[place]
	if mayBe := f.HasHeader && (f.isSheet() || f.endsInDelimiter(place)); !mayBe || f.sheet.Has(name) {
		return false
	}
	isPublished := func(c schema.Column) bool { return strings.EqualFold(c.Name, name) }
	if f.readsOnce {
		return !slices.ContainsFunc(f.published.Columns, isPublished)
	}
	return f.columns[place].IsEmpty()
}

// endsInDelimiter reports whether a place is the header's last, and has nothing in it.
func (f *cellFile) endsInDelimiter(place int) bool {
	return f.HasHeader && place > 0 && place == f.width()-1 && f.First.Cells[place] == ""
}

// headFindings say how the first rows were taken, which may not be what was meant.
func (f *cellFile) headFindings() (findings []schema.Finding) {
	if f.Titles > 0 {
		message := fmt.Sprintf("the header is on %s %d, and what stands above it is skipped", f.unit(), f.First.Line)
		const confirm = "to confirm that, set read: {skip: %d}; if the header is higher up, skip less"
		fix := fmt.Sprintf(confirm, f.First.Line-1)
		findings = append(findings, warning(f.in.Name, "title_rows", message, fix))
	}
	if f.headerFoldsRows() {
		findings = append(findings, f.foldedRowsWarning(f.First.Line))
	}
	if !f.HasHeader && f.Header == nil && f.width() > 0 {
		findings = append(findings, warning(f.in.Name, "no_header",
			"the first row looks like data, so the columns are named column_1 and so on",
			"set read: {header: true} if it names the columns, or false to confirm"))
	}
	return findings
}

func (c *cellFormat) types() []schema.Column { return c.sheet.Columns() }

func (c *cellFormat) describe(table *schema.Table) error {
	table.Columns, table.Delimiter, table.NullValues = c.sheet.Columns(), c.delimiter, c.NullValues
	if len(table.Columns) == 0 {
		return noColumns("is empty: it has no header and no rows")
	}
	for i, column := range table.Columns {
		if written, isNumbered := c.origins[strings.ToLower(column.Name)]; isNumbered {
			table.Columns[i].Origin = []string{written}
		}
	}
	return nil
}
