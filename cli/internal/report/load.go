package report

import (
	"fmt"
	"io"
	"time"

	"github.com/typejig/typejig/engine/project"
)

// Loaded prints a load with the rows that its target has counted.
func Loaded(w io.Writer, o project.LoadOutcome) {
	line := fmt.Sprintf("%s: loaded %s into the table %s of %s", o.Name, Count(o.Rows, "row"), o.Table, o.Database)
	if o.Skipped {
		line = fmt.Sprintf("%s: skipped, as the table %s of %s holds this export already", o.Name, o.Table, o.Database)
	} else if o.Where != "" {
		line += ", filtered by " + o.Where
	}
	fmt.Fprintln(w, Printable(line))
}

type loadSummary struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Error  string `json:"error,omitempty"`
	Table  string `json:"table"`
	Rows   int64  `json:"rows"`
	// Outdated says that a later export had not finished.
	Outdated bool    `json:"outdated,omitempty"`
	Seconds  float64 `json:"seconds"`
}

func summarizeLoad(o project.LoadOutcome) loadSummary {
	s := loadSummary{Name: o.Name, Status: "ok", Table: o.Table, Rows: o.Rows, Outdated: o.Outdated}
	s.Seconds = o.Elapsed.Round(time.Millisecond).Seconds()
	if o.Err != nil {
		s.Status, s.Error = "failed", o.Err.Error()
	} else if o.Skipped {
		s.Status = "skipped"
	}
	return s
}

// LoadedJSON prints the summary of a run of loads for a scheduler.
func LoadedJSON(w io.Writer, outcomes []project.LoadOutcome) error {
	all := make([]loadSummary, len(outcomes))
	for i, o := range outcomes {
		all[i] = summarizeLoad(o)
	}
	return writeJSON(w, struct {
		Version int           `json:"version"`
		Exports []loadSummary `json:"exports"`
	}{Version: version, Exports: all})
}
