package files

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// differences records how the files of a set differ from one another.
type differences struct {
	// files counts those that have columns, and first is the first of them.
	files int
	first string
	// columns are those of all the files so far, and lacking has who lacks each, by its name.
	columns []schema.Column
	lacking map[string]absence
	widened []schema.Finding
}

type absence struct {
	firstFile string
	files     int
}

// note takes a file's own names, and the columns of the set now that it has been read.
func (d *differences) note(file string, names []string, columns []schema.Column) {
	if len(names) == 0 {
		return
	}
	if d.files == 0 {
		d.first, d.lacking = file, map[string]absence{}
	}
	present, before := map[string]bool{}, map[string]*schema.Column{}
	for _, name := range names {
		present[strings.ToLower(name)] = true
	}
	for i, c := range d.columns {
		before[c.Name] = &d.columns[i]
	}
	for _, c := range columns {
		was := before[c.Name]
		switch {
		case was == nil && d.files > 0:
			d.lacking[c.Name] = absence{firstFile: d.first, files: d.files}
		case !present[strings.ToLower(c.Name)]:
			known := d.lacking[c.Name]
			d.lacking[c.Name] = absence{firstFile: cmp.Or(known.firstFile, file), files: known.files + 1}
		case was != nil && !IsEmpty(*was) && !was.Type.Equal(c.Type):
			message := fmt.Sprintf("this file widens it from %s to %s", was.Type, c.Type)
			d.widened = append(d.widened, differs(file, c.Name, message))
		}
	}
	d.files++
	d.columns = columns
}

func differs(file, column, message string) schema.Finding {
	finding := warning(file, "files_differ", message, "")
	finding.Column = column
	return finding
}

func (d *differences) findings() []schema.Finding {
	findings := d.widened
	for _, c := range d.columns {
		switch absent := d.lacking[c.Name]; {
		case absent.files == 1:
			findings = append(findings, differs(absent.firstFile, c.Name, "this file lacks it, so its rows get NULL"))
		case absent.files > 1:
			message := fmt.Sprintf("this file and %d more lack it, so their rows get NULL", absent.files-1)
			findings = append(findings, differs(absent.firstFile, c.Name, message))
		}
	}
	return findings
}
