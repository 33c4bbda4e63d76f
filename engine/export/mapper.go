package export

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

const samplesPerColumn = 5

// Input is a source, and the layout to give its rows.
type Input struct {
	Reader       Reader
	Query, Where string
	Layout       schema.Layout
	// Chunking is nil for one snapshot. It needs a Reader that is a Database.
	Chunking *Chunking
	// TextEncoding is that of a database which does not know the encoding of its own text.
	TextEncoding string
}

// scan asks for the layout's source columns, and then the key's that are dropped, by which misfits name their rows.
func (in Input) scan() Scan {
	scan := Scan{Table: in.Layout.Source, Query: in.Query, Where: in.Where, TextEncoding: in.TextEncoding}
	for _, mapping := range in.Layout.Columns {
		scan.Columns = append(scan.Columns, ScanColumn{Column: mapping.Source, Form: convert.ReadForm(mapping)})
	}
	for _, column := range in.rowKey() {
		if scan.index(column.Name) < 0 {
			scan.Columns = append(scan.Columns, ScanColumn{Column: column, Form: column.Form})
		}
	}
	if in.Chunking != nil {
		scan.Key = in.Chunking.Key
	}
	return scan
}

// rowKey returns the columns that name a row in a message: the primary key, or else the chunks' key.
func (in Input) rowKey() []schema.Column {
	if key, _ := notNull(in.Layout.Source, in.Layout.Source.PrimaryKey); len(key) > 0 || in.Chunking == nil {
		return key
	}
	return in.Chunking.Key
}

func (s Scan) index(name string) int {
	return slices.IndexFunc(s.Columns, func(c ScanColumn) bool { return c.Column.Name == name })
}

// mapper converts a scan's batches to the effective layout, and keeps count of misfits.
type mapper struct {
	Input
	converters []*convert.Converter
	keys       []keyColumn
	out        []*vector.Vector
	rows       int64
	misfits    []Misfits
}

// keyColumn is a source key's place in the scan. It is read even if it is dropped.
type keyColumn struct {
	name  string
	index int
	spell convert.Speller
}

func newMapper(input Input) (*mapper, error) {
	scan := input.scan()
	m := &mapper{Input: input}
	for _, mapping := range input.Layout.Columns {
		converter, err := convert.New(mapping)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", mapping.Source.Name, err)
		}
		m.converters = append(m.converters, converter)
		m.misfits = append(m.misfits, Misfits{Column: mapping.Name, OnMisfit: policyOf(mapping)})
	}
	m.out = make([]*vector.Vector, len(m.converters))
	for _, column := range input.rowKey() {
		i := scan.index(column.Name)
		spell := convert.NewSpeller(convert.ReadType(column, scan.Columns[i].Form))
		m.keys = append(m.keys, keyColumn{name: column.Name, index: i, spell: spell})
	}
	return m, nil
}

// policyOf returns the column's on_misfit or, if that fails, the first of its members' that changes values.
func policyOf(m schema.Mapping) schema.MisfitPolicy {
	policy := m.Conversion.OnMisfit
	for _, member := range m.Members {
		if !policy.Alters() {
			policy = policyOf(member)
		}
	}
	return policy
}

// stream converts each batch that read gives, and hands it to consume.
func (m *mapper) stream(ctx context.Context, read readFunc, consume consumeFunc) error {
	return stream(ctx, m.scan(), read, func(batch []*vector.Vector) error {
		if err := m.convert(ctx, batch); err != nil {
			return err
		}
		m.rows += int64(batch[0].Len())
		return consume(m.out)
	})
}

func (m *mapper) convert(ctx context.Context, batch []*vector.Vector) error {
	for i, converter := range m.converters {
		out, report, err := converter.Convert(batch[i])
		if misfit, ok := errors.AsType[*convert.Misfit](err); ok {
			return fmt.Errorf("%s: %w", m.locate(ctx, batch, misfit.Row), err)
		}
		m.out[i] = out
		tally := &m.misfits[i]
		tally.Count += report.Count
		room := samplesPerColumn - len(tally.Samples)
		for _, misfit := range report.Samples[:min(len(report.Samples), room)] {
			row := m.locate(ctx, batch, misfit.Row)
			tally.Samples = append(tally.Samples, Sample{Row: row, Value: misfit.Value, Reason: misfit.Reason})
		}
	}
	return nil
}

// locate names a row by its key, by its line in a file, or else by its number.
func (m *mapper) locate(ctx context.Context, batch []*vector.Vector, row int) string {
	if len(m.keys) == 0 {
		if locator, ok := m.Reader.(Locator); ok {
			return locator.Locate(ctx, m.rows+int64(row))
		}
		return fmt.Sprintf("row %d", m.rows+int64(row)+1)
	}
	parts := make([]string, len(m.keys))
	for i, key := range m.keys {
		values := batch[key.index]
		reject, _ := values.RejectAt(row)
		parts[i] = key.name + "=" + reject.Text
		if !values.Null[row] {
			parts[i] = string(key.spell([]byte(key.name+"="), values, row))
		}
	}
	return "row " + strings.Join(parts, ", ")
}

// takeMisfits returns the columns that have had misfits since it was last called.
func (m *mapper) takeMisfits() (taken []Misfits) {
	for i := range m.misfits {
		if tally := &m.misfits[i]; tally.Count > 0 {
			taken = append(taken, *tally)
			tally.Count, tally.Samples = 0, nil
		}
	}
	return taken
}
