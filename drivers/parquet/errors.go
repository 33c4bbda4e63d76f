package parquet

import (
	"errors"
	"fmt"

	"github.com/typejig/typejig/engine/schema"
)

var (
	errTooDeep   = fmt.Errorf("it is nested deeper than the limit of %d", schema.MaxDepth)
	errEncrypted = unsupported("encrypted Parquet", "without encryption")
	errTooFew    = damaged(errors.New("a column has fewer values than the file has rows"))
	errMisplaced = damaged(errors.New("its nested values do not line up"))
)

func damaged(cause error) error { return fmt.Errorf("the Parquet file is damaged: %w", cause) }

// unsupported is for a sound file. The remedy says how to write one that can be read.
func unsupported(feature, remedy string) error {
	return fmt.Errorf("typejig cannot read %s: write the file again %s", feature, remedy)
}

// refuseDamage turns the panics with which arrow-go meets some damaged files into errors.
func refuseDamage(err *error) {
	if fault := recover(); fault != nil {
		*err = damaged(fmt.Errorf("%v", fault))
	}
}
