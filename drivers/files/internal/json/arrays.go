package json

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/drivers/internal/grid"
)

// arrays streams the elements of the arrays at one path in a run of documents, however large those are.
type arrays struct {
	decoder *jsontext.Decoder
	// budget is what may be read for one value.
	budget io.LimitedReader
	// path is empty if the documents are the arrays themselves.
	path string
	line int64
	// open has the objects on the path that the decoder is within, and any array of documents around them.
	open []level
	// inRows is set within an array of rows, and hasRows once the current document has had one.
	inRows, hasRows bool
}

type level struct {
	// rest is the path that is left within an object.
	rest    string
	isPages bool
}

func newArrays(text io.Reader, line int64, path string) *arrays {
	a := &arrays{budget: io.LimitedReader{R: text}, line: line, path: path}
	a.decoder = jsontext.NewDecoder(&a.budget, strict, lenient)
	return a
}

func (a *arrays) read(block *Block, size int) error {
	for len(block.Text) < size {
		err := a.step(block)
		if errors.Is(err, io.EOF) && a.budget.N > 0 && len(block.Text) > 0 {
			return nil
		}
		if err != nil {
			return a.explain(err)
		}
	}
	return nil
}

func (a *arrays) explain(err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case a.budget.N == 0:
		return LineError{Line: a.line, Err: grid.TooLongError{Line: a.line}}
	case isSyntax && errors.Is(err, io.ErrUnexpectedEOF):
		return LineError{Line: a.line, Err: SyntaxError("it is cut off")}
	case isSyntax:
		return LineError{Line: a.line, Err: SyntaxError(syntax.Err.Error())}
	}
	return err
}

// SyntaxError is a fault in the text around the rows, or in an element. Where the next row starts is then unknown.
type SyntaxError string

func (e SyntaxError) Error() string { return string(e) }

// peek returns the kind of the next token, and moves line on to it.
func (a *arrays) peek() jsontext.Kind {
	a.budget.N = 2 * grid.MaxRowBytes // the decoder reads ahead
	kind := a.decoder.PeekKind()
	for _, c := range a.decoder.UnreadBuffer() {
		if c == '\n' {
			a.line++
		} else if !isSpace(c) && c != ',' && c != ':' {
			break
		}
	}
	return kind
}

// step reads one row, or one token on the way to the rows.
func (a *arrays) step(block *Block) error {
	kind := a.peek()
	if a.inRows && kind != ']' {
		return a.takeRow(block)
	}
	token, err := a.decoder.ReadToken()
	depth := len(a.open)
	switch {
	case err != nil:
		return err
	case a.inRows:
		a.inRows = false
		return nil
	case kind == '}' || kind == ']':
		return a.leave()
	case depth == 0 || a.open[depth-1].isPages:
		return a.startDocument(kind)
	}
	return a.enterMember(token.String(), a.open[depth-1].rest)
}

func (a *arrays) takeRow(block *Block) error {
	row, err := a.decoder.ReadValue()
	if err != nil {
		return err
	}
	if len(row) > grid.MaxRowBytes {
		return LineError{Line: a.line, Err: grid.TooLongError{Line: a.line}}
	}
	block.add(row, a.line)
	a.line += countLines(row)
	return nil
}

func (a *arrays) startDocument(kind jsontext.Kind) error {
	switch {
	case a.path == "" && kind == '[':
		a.inRows = true
	case a.path == "":
		return LineError{Line: a.line, Err: SyntaxError("more follows the array; each row must be an object")}
	case kind == '[' && len(a.open) == 0:
		a.open = append(a.open, level{isPages: true})
	case kind == '{':
		a.open = append(a.open, level{rest: a.path})
		a.hasRows = false
	default:
		return a.noRecords()
	}
	return nil
}

func (a *arrays) leave() error {
	left := a.open[len(a.open)-1]
	a.open = a.open[:len(a.open)-1]
	if endsDocument := left.rest == a.path; endsDocument && !a.hasRows {
		return a.noRecords() // such as a page that holds an API's error
	}
	return nil
}

// ErrNoRecords is the fault of a document that has no array at the path.
var ErrNoRecords = errors.New("the document has no array")

func (a *arrays) noRecords() error {
	return LineError{Line: a.line, Err: fmt.Errorf("%w at %s", ErrNoRecords, a.path)}
}

// enterMember goes into the value of a key if that is on the path, and otherwise past it. A key may hold dots.
func (a *arrays) enterMember(key, path string) error {
	kind := a.peek()
	if _, err := a.decoder.ReadToken(); err != nil {
		return err
	}
	rest, leadsOn := strings.CutPrefix(path, key+".")
	switch {
	case key == path && (kind == '[' || kind == 'n'):
		a.inRows, a.hasRows = kind == '[', true
	case leadsOn && kind == '{':
		a.open = append(a.open, level{rest: rest})
	case kind == '{' || kind == '[':
		return a.skipRest()
	}
	return nil
}

// skipRest reads to the end of the object or array that has just begun.
func (a *arrays) skipRest() error {
	for depth := a.decoder.StackDepth(); a.decoder.StackDepth() >= depth; {
		a.peek()
		if _, err := a.decoder.ReadToken(); err != nil {
			return err
		}
	}
	return nil
}
