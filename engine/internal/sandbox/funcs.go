package sandbox

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

// Refusal is the message of a template that called fail.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The allowed sprig functions. Those in choosing only return one of their arguments, or test it.
var (
	computing = strings.Fields(`lower upper title untitle snakecase camelcase kebabcase trim trimAll trimPrefix
		trimSuffix contains hasPrefix hasSuffix substr trunc nospace quote squote cat splitList toString atoi int
		regexQuoteMeta sha256sum adler32sum toJson add add1 sub mul div mod max min
		list rest initial append prepend has compact without replace join`)
	choosing = strings.Fields(`default empty coalesce ternary first last`)
)

var allowedFuncs = sync.OnceValue(func() template.FuncMap {
	funcs := template.FuncMap{
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
		"shorten": shorten, "shortenBytes": shortenBytes,
		"fail": func(message string) (string, error) { return "", Refusal(message) },
	}
	all := sprig.HermeticTxtFuncMap()
	for _, name := range slices.Concat(computing, choosing) {
		funcs[name] = all[name]
	}
	return funcs
})

// metered wraps a function so that each call is paid for before it runs.
func (m *meter) metered(name string, fn any) any {
	if slices.Contains(choosing, name) {
		return fn
	}
	return wrap(fn, func(args []reflect.Value, call func() []reflect.Value) []reflect.Value {
		size := totalSize(args)
		checkValueSize(size)
		added := addedBytes(name, args)
		checkValueSize(added)
		m.spend(size*argumentWork + added + searchWork(name, args))
		return call()
	})
}

// extending is metered for a function whose result replaces one of its arguments.
func (m *meter) extending(name string) any {
	return wrap(allowedFuncs()[name], func(args []reflect.Value, call func() []reflect.Value) []reflect.Value {
		size := totalSize(args)
		checkValueSize(size + addedBytes(name, args))
		copied := longestText(args[len(args)-1])
		m.spend(copied/copiedBytes + (size-copied)*argumentWork)
		results := call()
		m.spend(max(results[0].Len()-copied, 0))
		return results
	})
}

// wrap returns a function of fn's type that leaves it to around to call fn.
func wrap(fn any, around func(args []reflect.Value, call func() []reflect.Value) []reflect.Value) any {
	inner := reflect.ValueOf(fn)
	call := inner.Call
	if inner.Type().IsVariadic() {
		call = inner.CallSlice
	}
	return reflect.MakeFunc(inner.Type(), func(args []reflect.Value) []reflect.Value {
		return around(args, func() []reflect.Value { return call(args) })
	}).Interface()
}
