// Package infinity knows how DuckDB spells an infinite date or time, in its own files and in Parquet.
package infinity

import "github.com/typejig/typejig/engine/vector"

// Reject appends a reject, and returns true, if a count is the largest, with either sign.
func Reject[T int32 | int64](count, largest T, out *vector.Vector) bool {
	switch count {
	case largest:
		out.AppendReject("infinity", "is not finite")
	case -largest:
		out.AppendReject("-infinity", "is not finite")
	default:
		return false
	}
	return true
}
