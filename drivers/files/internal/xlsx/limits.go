package xlsx

import (
	"fmt"
	"math"
)

// These limits bound the memory that any workbook can take.
const (
	maxRowBytes = 32 << 20

	// A tag has a lower limit than text, as its attributes take ten times their size once they are parsed.
	maxTagBytes  = 2 << 20
	maxTextBytes = maxRowBytes + 1<<20
	maxNameBytes = 1 << 10
	maxDepth     = 100

	// The small parts list the sheets and the styles. An excerpt of one has room for the 65,490 styles of Excel.
	maxExcerptBytes    = 16 << 20
	maxExcerptElements = 200_000
	maxSmallPartBytes  = 32 << 20
	maxSheets          = 10_000
	maxLinksBytes      = 4 << 20
	// Sheets and shared strings are streamed.
	anySize = math.MaxUint64

	// Shared strings beyond these sizes go to temporary files.
	sharedTextInMemory = 48 << 20
	sharedEndsInMemory = 16 << 20

	// maxRowNumber is well above Excel's own limit, which some writers ignore.
	maxRowNumber = math.MaxInt32
)

var (
	errLongRow  = fmt.Errorf("the row is longer than the limit of %d MiB", maxRowBytes>>20)
	errLongText = fmt.Errorf("a text is longer than the limit of %d MiB", maxRowBytes>>20)
	errLongTag  = fmt.Errorf("an XML tag is longer than the limit of %d MiB", maxTagBytes>>20)
)
