package export

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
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
	// MaxQuarantined is how many rows may be set aside.
	MaxQuarantined QuarantineLimit
	// HidesBadRows keeps the text of unparsable rows out of the quarantine, even if the layout drops nothing.
	HidesBadRows bool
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
	own  *conversion
	keys []keyColumn
	// rows counts those of the earlier batches.
	rows    int64
	misfits []Misfits
}

// keyColumn is a source key's place in the scan. It is read even if it is dropped.
type keyColumn struct {
	name  string
	index int
	spell convert.Speller
}

func newMapper(input Input) (*mapper, error) {
	scan := input.scan()
	own, err := newConversion(input.Layout)
	if err != nil {
		return nil, err
	}
	m := &mapper{Input: input, own: own}
	for _, mapping := range input.Layout.Columns {
		m.misfits = append(m.misfits, Misfits{Column: mapping.Name, OnMisfit: policyOf(mapping)})
	}
	for _, column := range input.rowKey() {
		i := scan.index(column.Name)
		spell := convert.NewSpeller(convert.ReadType(column, scan.Columns[i].Form))
		m.keys = append(m.keys, keyColumn{name: column.Name, index: i, spell: spell})
	}
	return m, nil
}

// policyOf returns the first on_misfit of a column and its members that changes values, or else any that quarantines.
func policyOf(m schema.Mapping) schema.MisfitPolicy {
	policy := m.Conversion.OnMisfit
	for _, member := range m.Members {
		if own := policyOf(member); !policy.Alters() && (own.Alters() || own == schema.Quarantine) {
			policy = own
		}
	}
	return policy
}

// convert returns a batch in the effective layout, with the rows that are to be quarantined still in it.
func (m *mapper) convert(ctx context.Context, b *batch) (*conversion, error) {
	c := b.converted
	if c == nil {
		c = m.own
		c.run(b.columns)
	}
	if c.failed != nil {
		return nil, fmt.Errorf("%s: %w", m.locate(ctx, b, c.failed.Row), c.failed)
	}
	return c, nil
}

// tally counts the values that were changed, but not those of the rows that have a culprit, which are not written.
func (m *mapper) tally(ctx context.Context, b *batch, c *conversion, culprits []culprit) {
	isWritten := func(row int) bool { return culprits == nil || culprits[row].Misfit == nil }
	for i, report := range c.reports {
		tally := &m.misfits[i]
		for _, row := range report.Rows {
			if isWritten(row) {
				tally.Count++
			}
		}
		for _, misfit := range report.Samples {
			if len(tally.Samples) < samplesPerColumn && isWritten(misfit.Row) {
				row := m.locate(ctx, b, misfit.Row)
				tally.Samples = append(tally.Samples, Sample{Row: row, Value: misfit.Value, Reason: misfit.Reason})
			}
		}
	}
}

// locate names a row by its key, by its line in a file, or else by its number.
func (m *mapper) locate(ctx context.Context, b *batch, row int) string {
	if len(m.keys) == 0 {
		if where, isInFile := b.placeOf(row); isInFile {
			return where.String()
		}
		if locator, ok := m.Reader.(Locator); ok {
			return locator.Locate(ctx, m.rows+int64(row))
		}
		return fmt.Sprintf("row %d", m.rows+int64(row)+1)
	}
	parts := make([]string, len(m.keys))
	for i, key := range m.keys {
		values := b.columns[key.index]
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
