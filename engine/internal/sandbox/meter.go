package sandbox

import (
	"errors"
	"fmt"
	"reflect"
	"text/template"
)

// Work is counted in units, so that a template fails alike on every machine.
// A byte of text that is read or made costs one, which bounds memory too.
const (
	statementWork = 256 << 20
	nameWork      = 256 << 10

	nodeWork     = 32 // evaluating a word of a template
	argumentWork = 4  // a byte that a function takes
	outputWork   = 8  // a budget allows one byte of output for so many units
	copiedBytes  = 64 // the bytes that one unit merely copies
)

const (
	maxSourceBytes = 64 << 10
	maxValueBytes  = 4 << 20   // what one function takes, or adds to that
	maxSteps       = 1_000_000 // loop turns and template calls
	maxDepth       = 1000      // template calls, and the blocks around them
)

// limitError says which limit a template has passed.
type limitError string

func (e limitError) Error() string { return "the template passes a limit: " + string(e) }

// PassedLimit reports whether a rendering failed because it passed a limit.
func PassedLimit(err error) bool {
	_, passed := errors.AsType[limitError](err)
	return passed
}

var (
	errValueTooLong = limit("it makes more than %d MiB of text in one value; write it out in parts", maxValueBytes>>20)
	errTooManySteps = limit("it loops more than %d times; shorten its loops", maxSteps)
	errTooDeep      = limit("it nests more than %d deep; end its recursion sooner", maxDepth)
	errTooMuchWork  = limit("it does too much work; use fewer loops, shorter text or simpler regular expressions")
)

func limit(format string, args ...any) error {
	return limitError(fmt.Sprintf(format, args...))
}

// meter is the budget of one rendering. It stops a template by a panic,
// which text/template returns as the error of the function that was called.
type meter struct {
	workLeft     int
	steps, depth int
	regexps      map[string]*meteredRegexp
}

func (m *meter) spend(work int) {
	m.workLeft -= work
	if m.workLeft < 0 {
		panic(errTooMuchWork)
	}
}

func checkValueSize(size int) {
	if size > maxValueBytes {
		panic(errValueTooLong)
	}
}

// hooks are the functions that instrument puts calls to.
func (m *meter) hooks() template.FuncMap {
	return template.FuncMap{
		"_step": m.step, "_nest": m.nest, "_weigh": m.weigh,
		"_print": m.extending("print"), "_printf": m.extending("printf"), "_cat": m.extending("cat"),
	}
}

// step starts a body. It ignores the loop variable that it is given to have it weighed.
func (m *meter) step(work int, _ ...any) string {
	m.steps++
	if m.steps > maxSteps {
		panic(errTooManySteps)
	}
	m.spend(work)
	return ""
}

func (m *meter) nest(levels int) string {
	m.depth += levels
	if m.depth > maxDepth {
		panic(errTooDeep)
	}
	return ""
}

// weigh charges for a text that the template uses, and passes it on.
func (m *meter) weigh(value reflect.Value) reflect.Value {
	text := value
	if text.Kind() == reflect.Interface {
		text = text.Elem()
	}
	if text.Kind() == reflect.String {
		m.spend(text.Len())
	}
	return value
}
