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
}

// mapper converts a scan's batches to the effective layout, and keeps count of misfits.
type mapper struct {
	Input
	scan       Scan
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
	source := input.Layout.Source
	m := &mapper{Input: input, scan: Scan{Table: source, Query: input.Query, Where: input.Where}}
	for _, mapping := range input.Layout.Columns {
		converter, err := convert.New(mapping)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", mapping.Source.Name, err)
		}
		m.converters = append(m.converters, converter)
		m.scan.Columns = append(m.scan.Columns, ScanColumn{Column: mapping.Source, Form: convert.ReadForm(mapping)})
		m.misfits = append(m.misfits, Misfits{Column: mapping.Name, OnMisfit: policyOf(mapping)})
	}
	m.out = make([]*vector.Vector, len(m.converters))
	for _, name := range source.PrimaryKey {
		if column := slices.IndexFunc(source.Columns, func(c schema.Column) bool { return c.Name == name }); column >= 0 {
			m.addKey(source.Columns[column])
		}
	}
	return m, nil
}

func policyOf(m schema.Mapping) schema.MisfitPolicy {
	policy := m.Conversion.OnMisfit
	for _, member := range m.Members {
		if !policy.Alters() {
			policy = policyOf(member)
		}
	}
	return policy
}

func (m *mapper) addKey(column schema.Column) {
	index := slices.IndexFunc(m.scan.Columns, func(c ScanColumn) bool { return c.Column.Name == column.Name })
	if index < 0 {
		index = len(m.scan.Columns)
		m.scan.Columns = append(m.scan.Columns, ScanColumn{Column: column, Form: column.Form})
	}
	m.keys = append(m.keys, keyColumn{column.Name, index, convert.NewSpeller(convert.ReadType(column, m.scan.Columns[index].Form))})
}

// stream reads the scan, and hands each converted batch to consume.
func (m *mapper) stream(ctx context.Context, consume func(batch []*vector.Vector) error) error {
	return Stream(ctx, m.Reader, m.scan, func(batch []*vector.Vector) error {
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
		for _, misfit := range report.Samples[:min(len(report.Samples), samplesPerColumn-len(tally.Samples))] {
			tally.Samples = append(tally.Samples, Sample{Row: m.locate(ctx, batch, misfit.Row), Value: misfit.Value, Reason: misfit.Reason})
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
		if parts[i] = key.name + "=" + reject.Text; !values.Null[row] {
			parts[i] = string(key.spell([]byte(key.name+"="), values, row))
		}
	}
	return "row " + strings.Join(parts, ", ")
}

// counted returns the columns that had misfits.
func (m *mapper) counted() []Misfits {
	return slices.DeleteFunc(append([]Misfits{}, m.misfits...), func(tally Misfits) bool { return tally.Count == 0 })
}
