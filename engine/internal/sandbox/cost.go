package sandbox

import (
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// itemBytes is the memory that a list takes for each item.
const itemBytes = 16

// addedBytes bounds how far a function's result outgrows its arguments, where that can be manifold.
func addedBytes(name string, args []reflect.Value) int {
	switch name {
	case "printf":
		return formattedBytes(args[0].String(), args[1].Interface().([]any))
	case "replace":
		old, replacement, text := args[0].String(), args[1].String(), args[2].String()
		return strings.Count(text, old) * len(replacement)
	case "join":
		if list := args[1].Elem(); list.Kind() == reflect.Slice {
			return args[0].Len() * list.Len()
		}
	case "splitList":
		return strings.Count(args[1].String(), args[0].String()) * itemBytes
	}
	return 0
}

// searchWork is the work of the functions that may compare each part of one argument with each of another.
func searchWork(name string, args []reflect.Value) int {
	switch name {
	case "trimAll", "without":
		return totalSize(args[:1]) * totalSize(args[1:]) / itemBytes
	}
	return 0
}

var (
	// verbOptions matches what stands between a % and its verb: flags, indexes, width and precision.
	verbOptions = regexp.MustCompile(`%[-+# .*\d\[\]]+`)
	digits      = regexp.MustCompile(`\d+`)
)

// formattedBytes bounds what printf adds by padding, and by using an argument again.
func formattedBytes(format string, args []any) (size int) {
	options := verbOptions.FindAllString(format, -1)
	if len(options) == 0 {
		return 0
	}
	largest, largestParts, largestNumber := 0, 1, 0
	for _, arg := range args {
		value := reflect.ValueOf(arg)
		argSize := sizeOf(value, maxValueBytes)
		largest = max(largest, argSize)
		switch {
		case value.CanInt():
			largestNumber = max(largestNumber, asWidth(value.Int()))
		case value.CanUint():
			largestNumber = max(largestNumber, asWidth(int64(value.Uint())))
		case value.Kind() != reflect.String:
			largestParts = max(largestParts, argSize) // each item or field is padded
		}
	}
	if strings.Contains(strings.Join(options, ""), "[") {
		size += strings.Count(format, "%") * largest
	}
	for _, option := range options {
		width := strings.Count(option, "*") * largestNumber
		for _, number := range digits.FindAllString(option, -1) {
			n, _ := strconv.ParseInt(number, 10, 64) // past the range, it is the largest
			width += asWidth(n)
		}
		size += min(width, maxValueBytes+1) * largestParts
		if size > maxValueBytes {
			break
		}
	}
	return size
}

func asWidth(n int64) int { return int(min(max(n, -n, 0), maxValueBytes+1)) }

func totalSize(values []reflect.Value) (size int) {
	for _, value := range values {
		size += sizeOf(value, maxValueBytes)
	}
	return size
}

// sizeOf measures a value with all that it holds, and stops counting soon after limit.
func sizeOf(v reflect.Value, limit int) int {
	size := 1
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Interface, reflect.Pointer:
		return sizeOf(v.Elem(), limit)
	case reflect.Slice:
		for i := 0; i < v.Len() && size <= limit; i++ {
			size += itemBytes/argumentWork + sizeOf(v.Index(i), limit-size)
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && size <= limit; i++ {
			size += 1 + sizeOf(v.Field(i), limit-size)
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			size += 1 + sizeOf(key, limit-size) + sizeOf(value, limit-size)
		}
	}
	return size
}

// longestText returns the length of the longest string in a list of any values.
func longestText(list reflect.Value) (longest int) {
	for _, item := range list.Interface().([]any) {
		if text, isText := item.(string); isText {
			longest = max(longest, len(text))
		}
	}
	return longest
}
