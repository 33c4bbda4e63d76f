package report

import (
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/typejig/typejig/engine/export"
)

// Outcome is how one export of a run ended.
type Outcome struct {
	Name     string
	Folder   string
	Manifest *export.Manifest
	Elapsed  time.Duration
	Err      error
}

func (o Outcome) bytes() (total int64) {
	for _, part := range o.Manifest.Parts {
		total += part.Bytes
	}
	return total
}

// Exported prints a finished export, with the misfits that it let through.
func Exported(w io.Writer, o Outcome) {
	m := o.Manifest
	fmt.Fprintln(w, Printable(fmt.Sprintf("%s: %s in %s, %s, %.1fs -> %s",
		o.Name, Count(m.Rows, "row"), Count(len(m.Parts), "part"), humanize.Bytes(uint64(o.bytes())), o.Elapsed.Seconds(), o.Folder)))
	for _, misfits := range m.Misfits {
		fmt.Fprintln(w, Printable(fmt.Sprintf("  %s: %s changed by on_misfit: %s", misfits.Column, Count(misfits.Count, "misfit"), misfits.OnMisfit)))
		for _, sample := range misfits.Samples {
			fmt.Fprintln(w, Printable(fmt.Sprintf("    %s: %s %s", sample.Row, sample.Value, sample.Reason)))
		}
	}
}
