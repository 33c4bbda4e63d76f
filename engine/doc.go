// Package engine is the root of typejig's pure Go core, which needs no cgo and
// no database. Describe a table with package schema, resolve it against
// profiles with package profile, and render it for a target with package
// dialect, as the example shows.
package engine
