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

// maxValueBytes bounds what one function takes or returns.
const maxValueBytes = 4 << 20

// Refusal is the message of a template that called fail.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The allowed sprig functions. Those in multiplying can return about as much
// as the product of their arguments' sizes.
var (
	plain = strings.Fields(`lower upper title untitle snakecase camelcase kebabcase trim trimAll trimPrefix trimSuffix
		contains hasPrefix hasSuffix substr trunc nospace quote squote cat splitList toString atoi int
		regexMatch regexFind regexQuoteMeta sha256sum adler32sum toJson add add1 sub mul div mod max min
		default empty coalesce ternary list first last rest initial append prepend has compact without`)
	multiplying = strings.Fields(`replace regexReplaceAll regexReplaceAllLiteral join`)
)

var allowedFuncs = sync.OnceValue(func() template.FuncMap {
	funcs := template.FuncMap{
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
		"fail": func(message string) (string, error) { return "", Refusal(message) },
	}
	all := sprig.HermeticTxtFuncMap()
	for _, name := range slices.Concat(plain, multiplying) {
		funcs[name] = all[name]
	}
	for name, fn := range funcs {
		funcs[name] = bounded(fn, slices.Contains(multiplying, name))
	}
	return funcs
})

// Bounded wraps a template function so that it refuses huge arguments. Without
// that, a short loop could double a variable until memory runs out.
func Bounded(fn any) any { return bounded(fn, false) }

func bounded(fn any, multiplies bool) any {
	inner := reflect.ValueOf(fn)
	return reflect.MakeFunc(inner.Type(), func(args []reflect.Value) []reflect.Value {
		sum, largest, second := 0, 0, 0
		for _, arg := range args {
			size := sizeOf(arg, maxValueBytes)
			sum, largest, second = sum+size, max(largest, size), max(second, min(largest, size))
		}
		if sum > maxValueBytes || (multiplies && largest*second > 16*maxValueBytes) {
			panic(errTooLong) // text/template returns a function's panic as an error
		}
		if inner.Type().IsVariadic() {
			return inner.CallSlice(args)
		}
		return inner.Call(args)
	}).Interface()
}

// sizeOf measures text and lists, and stops counting soon after limit.
func sizeOf(v reflect.Value, limit int) int {
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Interface:
		return sizeOf(v.Elem(), limit)
	case reflect.Slice:
		size := 0
		for i := 0; i < v.Len() && size <= limit; i++ {
			size += 1 + sizeOf(v.Index(i), limit-size)
		}
		return size
	}
	return 1
}
