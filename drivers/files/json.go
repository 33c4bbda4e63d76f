package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/typejig/typejig/drivers/files/internal/infer"
	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/drivers/files/internal/json"
	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/drivers/internal/window"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/cores"
)

// jsonFormat makes one table of JSON files.
type jsonFormat struct {
	options
	rules     *infer.Rules
	documents *infer.Documents
	// first is the file that findings about all of them name.
	first *input.Input
	// paths has the keys that lead from a row to the value of each column, by the column's name.
	paths map[string][]string
}

func newJSONFormat(o options, rules *infer.Rules) *jsonFormat {
	f := &jsonFormat{options: o, rules: rules}
	f.documents = f.newDocuments()
	return f
}

func (f *jsonFormat) newDocuments() *infer.Documents {
	return infer.NewDocuments(f.rules, infer.Shaping{NullValues: f.NullValues, Flatten: f.Flatten})
}

// jsonFile is one that has been surveyed.
type jsonFile struct {
	*jsonFormat
	in *input.Input
	// hasBadRows has the numbers of the blocks that must be sifted.
	hasBadRows map[int]bool
	// envelope is the path of an array of objects in the file's first row, if that is not an array's element.
	envelope string
	// own lasts until the file has joined.
	own *infer.Documents
}

// observedRows is what one block has shown.
type observedRows struct {
	*infer.Documents
	number     int
	hasBadRows bool
	envelope   string
}

func (f *jsonFormat) survey(ctx context.Context, in *input.Input) (file, error) {
	j := &jsonFile{jsonFormat: f, in: in, hasBadRows: map[int]bool{}, own: f.newDocuments()}
	produce := func(ctx context.Context, start func(func() (observedRows, error)) error) error {
		return j.eachBlock(ctx, func(block jsonBlock) error {
			return start(func() (observedRows, error) { return j.observe(block) })
		})
	}
	err := cores.InOrder(ctx, cores.Count()+1, produce, func(block observedRows) error {
		if block.hasBadRows {
			j.hasBadRows[block.number] = true
		}
		j.envelope += block.envelope
		return j.own.Merge(block.Documents)
	})
	return j, in.Explain(err)
}

// jsonBlock is a block of a file, and its number there.
type jsonBlock struct {
	*json.Block
	number    int
	isOfArray bool
}

var spareJSONBlocks = sync.Pool{New: func() any { return &json.Block{} }}

func (b jsonBlock) release() {
	if cap(b.Text) <= 4*grid.BlockBytes { // one that a huge row has grown is left to the collector
		spareJSONBlocks.Put(b.Block)
	}
}

func (j *jsonFile) eachBlock(ctx context.Context, use func(jsonBlock) error) error {
	return j.in.ReadText(ctx, func(text *window.Window) error {
		reader := json.NewReader(text, j.recordsPath())
		for number := 0; ; number++ {
			block := jsonBlock{Block: spareJSONBlocks.Get().(*json.Block), number: number}
			if err := reader.Read(block.Block); errors.Is(err, io.EOF) {
				block.release()
				return nil
			} else if err != nil {
				return j.locate(err)
			}
			block.isOfArray = reader.HasArrays()
			if err := use(block); err != nil {
				return err
			}
		}
	})
}

// recordsPath also takes the path as JSONPath and jq write it.
func (o options) recordsPath() string {
	path := strings.TrimSuffix(strings.TrimSuffix(o.Records, "[*]"), "[]")
	if path == "$" || path == "." {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(path, "$."), ".")
}

func (j *jsonFile) observe(block jsonBlock) (observedRows, error) {
	defer block.release()
	result := observedRows{Documents: j.newDocuments(), number: block.number}
	err := result.Observe(block.Block)
	if result.hasBadRows = errors.Is(err, json.ErrBadRow); result.hasBadRows {
		if bad := block.Sift(); len(bad) > 0 && !j.setsRowsAside {
			return result, j.refuse(bad[0])
		}
		result.Documents = j.newDocuments() // the first try has seen a part of a bad row
		err = result.Observe(block.Block)
	}
	if block.number == 0 && !block.isOfArray && result.Rows == 1 {
		result.envelope = json.FindRecords(block.Text)
	}
	return result, j.locate(err)
}

func (j *jsonFile) join() (summary, error) {
	own := summary{names: j.own.Keys(), rows: j.own.Rows}
	if j.envelope != "" && own.rows == 1 {
		own.findings = append(own.findings, warning(j.in.Name, "one_document",
			"the file is one object, so it is one row", recordsAdvice(j.envelope)))
	}
	if j.first == nil {
		j.first = j.in
	}
	err := j.documents.Merge(j.own)
	j.own = nil
	return own, err
}

func (f *jsonFormat) types() []schema.Column { return f.documents.Types() }

func (f *jsonFormat) describe(table *schema.Table) error {
	columns, paths, err := f.documents.Columns()
	if err != nil {
		return fmt.Errorf("is too wide: %w", err)
	}
	if len(columns) == 0 {
		return noColumns("has no object with a key, so it has no columns")
	}
	written := make([]string, len(paths))
	for i, path := range paths {
		written[i] = strings.Join(path, "_")
	}
	f.paths = make(map[string][]string, len(paths))
	for i, name := range distinctNames(written) {
		columns[i].Name, f.paths[name] = name, paths[i]
		if len(paths[i]) > 1 || name != written[i] {
			columns[i].Origin = paths[i]
		}
		if name != written[i] {
			table.Findings = append(table.Findings, renamed(f.first.Name, i, written[i], name))
		}
	}
	table.Columns, table.NullValues = columns, f.NullValues
	return nil
}

func (f *jsonFormat) columnsOf(scan export.Scan) *json.Columns {
	paths := make([][]string, len(scan.Columns))
	for i, c := range scan.Columns {
		paths[i] = f.paths[c.Column.Name]
	}
	return json.NewColumns(paths, f.NullValues)
}

func (j *jsonFile) read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	columns := j.columnsOf(scan)
	return j.eachBlock(ctx, func(block jsonBlock) error {
		return fillBlock(rows, len(block.Text), func(rows *export.Rows) error {
			return j.in.Explain(j.fill(block, j.hasBadRows[block.number], columns, rows))
		})
	})
}

func (j *jsonFile) fill(block jsonBlock, mustSift bool, columns *json.Columns, rows *export.Rows) error {
	defer block.release()
	rows.From(j.in.Name, "line")
	var bad []json.BadRow
	if mustSift {
		bad = block.Sift()
	}
	setAsideBefore := func(line int64) (err error) {
		for ; err == nil && len(bad) > 0 && bad[0].Line < line; bad = bad[1:] {
			row := bad[0]
			err = rows.Quarantine(export.BadRow{Line: row.Line, Reason: j.reason(row), Text: row.Text, MayGoOn: true})
		}
		return err
	}
	err := columns.Split(block.Block, func(cells [][]byte, line int64) error {
		if err := setAsideBefore(line); err != nil {
			return err
		}
		size := 0
		for i, cell := range cells {
			size += len(cell)
			if cell == nil {
				rows.Columns[i].AppendNull()
			} else {
				rows.Columns[i].AppendBytes(cell)
			}
		}
		return rows.EndAt(line, size)
	})
	if err != nil {
		return err
	}
	return setAsideBefore(math.MaxInt64)
}
