package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/typejig/typejig/drivers/internal/csvtext"
	"github.com/typejig/typejig/drivers/internal/grid"
)

// piece is a block of a file's rows of data, with its header and its footer left out.
type piece struct {
	*grid.Block
	// previousLine is that of the row before its first.
	previousLine int64
	// lastLine is that of the file's last row with anything in it, if the piece is near it, and otherwise 0.
	lastLine int64
}

var spareBlocks = sync.Pool{New: func() any { return &grid.Block{} }}

func (p piece) release() {
	if cap(p.Text) <= 4*grid.BlockBytes { // one that a huge row has grown is left to the collector
		spareBlocks.Put(p.Block)
	}
}

// raw returns the text of all the rows, as it was written.
func (p piece) raw() []byte {
	if len(p.Rows) == 0 {
		return nil
	}
	return p.Text[p.Rows[0].Raw.Start:p.Rows[len(p.Rows)-1].Raw.End]
}

// tailLines is how near the end of a file a row may be taken for a footer.
const tailLines = 10

// eachPiece calls use with the pieces of a file, in order but for those that give no row.
// It returns what it has met at the file's end: a row of totals, and quoted values in the footer.
func (f *cellFile) eachPiece(ctx context.Context, use func(piece) error) (atEnd tally, err error) {
	if f.width() == 0 {
		return tally{}, nil
	}
	t := tail{file: f, use: use, previousLine: f.firstDataLine() - 1}
	err = f.source.withRows(ctx, func(reader grid.Reader) error {
		for ctx.Err() == nil {
			block := spareBlocks.Get().(*grid.Block)
			if err := reader.Read(block); errors.Is(err, io.EOF) {
				piece{Block: block}.release()
				if text, isCSV := reader.(*csvtext.Reader); isCSV { // a comment is a line of the footer too
					t.lastLine = max(t.lastLine, text.LastLeftOut())
				}
				return t.end()
			} else if err != nil {
				return cmp.Or(t.passOn(len(t.held)), err) // an earlier row's fault comes first
			}
			if err := t.add(block); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	return t.seen, err
}

func (f *cellFile) firstDataLine() int64 {
	if f.HasHeader {
		return f.First.Line + 1
	}
	return f.First.Line
}

// tail holds pieces back until it is known that they are not the end of their file.
type tail struct {
	file *cellFile
	use  func(piece) error
	held []piece
	// previousLine is that of the last row so far, and lastLine that of the last with anything in it.
	previousLine, lastLine int64
	seen                   tally
}

func (t *tail) add(block *grid.Block) error {
	firstLine := t.file.firstDataLine()
	for len(block.Rows) > 0 && block.Rows[0].Line < firstLine {
		block.Rows = slices.Delete(block.Rows, 0, 1)
	}
	p := piece{Block: block, previousLine: t.previousLine}
	if len(block.Rows) > 0 {
		t.previousLine = block.Rows[len(block.Rows)-1].Line
	}
	last := len(block.Rows) - 1
	for last >= 0 && t.file.givesNoRow(block, &block.Rows[last]) {
		last--
	}
	if last < 0 {
		return t.use(p)
	}
	t.lastLine = block.Rows[last].Line
	t.held = append(t.held, p)
	reach := int64(t.file.SkipFooter + tailLines)
	isNearEnd := func(p piece) bool { return p.Rows[len(p.Rows)-1].Line > t.lastLine-reach }
	return t.passOn(slices.IndexFunc(t.held, isNearEnd))
}

func (t *tail) passOn(count int) error {
	for _, p := range t.held[:count] {
		if err := t.use(p); err != nil {
			return err
		}
	}
	t.held = slices.Delete(t.held, 0, count)
	return nil
}

// end leaves out the footer. Empty lines after it do not count as its own.
func (t *tail) end() error {
	footerLines := int64(t.file.SkipFooter)
	isInFooter := func(row grid.Row) bool { return row.Line > t.lastLine-footerLines && row.Line <= t.lastLine }
	for i := range t.held {
		p := &t.held[i]
		p.lastLine = t.lastLine
		for _, row := range p.Rows {
			if isInFooter(row) && row.SpansLines && t.file.mayFoldRows() {
				t.seen.spanning.add(t.file.judgeFooter(p.Block, &row))
			}
		}
		p.Rows = slices.DeleteFunc(p.Rows, isInFooter)
		for r := len(p.Rows) - 1; r >= 0 && p.Rows[r].Line > t.lastLine-footerLines-totalsReach; r-- {
			if t.seen.totalLines == 0 && isTotal(p.Block, &p.Rows[r]) {
				t.seen.totalLines = t.lastLine - p.Rows[r].Line + 1
			}
		}
	}
	return t.passOn(len(t.held))
}

// totalsReach is how many of the last lines are searched for a row of totals.
const totalsReach = 3

var totalLabel = regexp.MustCompile(`(?i)^\s*((grand |sub-?)?totals?( amount| général| general)?|totale|totaal|` +
	`totalt|sum|summa|suma|(gesamt)?summe|gesamt|итого|合計|合计)\s*:?\s*$`)

// isTotal reports whether a row starts with a label such as Total, and has no other words.
func isTotal(block *grid.Block, row *grid.Row) bool {
	var texts [][]byte
	for _, cell := range block.Cells(row) {
		if text := block.Bytes(cell.Span); cell.Kind != grid.Empty && len(text) > 0 {
			texts = append(texts, text)
		}
	}
	hasWords := func(text []byte) bool {
		return !bytes.ContainsAny(text, "0123456789") && len(bytes.TrimSpace(text)) > 1
	}
	return len(texts) > 1 && totalLabel.Match(texts[0]) && !slices.ContainsFunc(texts[1:], hasWords)
}
