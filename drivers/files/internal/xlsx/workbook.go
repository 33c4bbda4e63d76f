// Package xlsx streams one sheet of a workbook as typed cells.
//
// Excelize reads the list of sheets, the date system, the styles and cell references. It does not read the cells: its
// row iterator gives strings with no type or style and ends quietly at damaged XML, and its other getters load the
// whole sheet. So sheets and shared strings are streamed with encoding/xml.
package xlsx

import (
	"archive/zip"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/typejig/typejig/internal/suggest"
)

// Workbook is an open xlsx or xlsm file. Several Rows may read it at once.
type Workbook struct {
	parts  parts
	sheets []sheet
	system dateSystem
	// formats gives the number format of each style. It reads them when first called.
	formats func() ([]format, error)
	shared  *sharedStrings
}

// sheet is a tab of a workbook.
type sheet struct {
	name string
	part string
	// isWorksheet is false for a chart, a dialog or a sheet of macros.
	isWorksheet bool
	isVisible   bool
}

// IsWorkbook reports whether an archive is an xlsx or xlsm file, even a damaged one.
func IsWorkbook(archive *zip.Reader) bool {
	parts := indexParts(archive)
	main := parts.main()
	if strings.EqualFold(path.Base(main), "workbook.xml") {
		return parts.has(main)
	}
	s, err := parts.scan(main, maxSmallPartBytes)
	if err != nil {
		return false
	}
	defer s.Close()
	return s.name == "workbook"
}

// Open reads a workbook's list of sheets. The archive must stay open until the workbook is closed.
func Open(archive *zip.Reader) (*Workbook, error) {
	parts := indexParts(archive)
	main := parts.main()
	links, err := parts.links(main)
	if err != nil {
		return nil, err
	}
	sheets, system, err := readSheets(parts, main, links)
	if err != nil {
		return nil, err
	}
	styles := parts.linked(main, links, "styles")
	return &Workbook{
		parts:   parts,
		sheets:  sheets,
		system:  system,
		formats: sync.OnceValues(func() ([]format, error) { return readFormats(parts, styles) }),
		shared:  newSharedStrings(parts, parts.linked(main, links, "sharedStrings")),
	}, nil
}

// Close removes any temporary file.
func (w *Workbook) Close() error { return w.shared.Close() }

// Choose returns the worksheet of a name, which may differ in case, or for "" the first visible one.
func (w *Workbook) Choose(name string) (string, error) {
	found, err := w.find(name)
	return found.name, err
}

func (w *Workbook) find(name string) (sheet, error) {
	if name == "" {
		return w.firstVisible()
	}
	i := slices.IndexFunc(w.sheets, func(s sheet) bool { return s.name == name })
	if i < 0 {
		isAlike := func(s sheet) bool { return strings.EqualFold(strings.TrimSpace(s.name), strings.TrimSpace(name)) }
		i = slices.IndexFunc(w.sheets, isAlike)
	}
	if i < 0 {
		return sheet{}, fmt.Errorf("the workbook has no sheet %q; %s", name, suggest.Hint(name, w.worksheetNames()))
	}
	if !w.sheets[i].isWorksheet {
		return sheet{}, fmt.Errorf("sheet %q is not a worksheet; %s", name, w.choices())
	}
	return w.sheets[i], nil
}

func (w *Workbook) firstVisible() (sheet, error) {
	for _, s := range w.sheets {
		if s.isWorksheet && s.isVisible {
			return s, nil
		}
	}
	return sheet{}, errors.New("the workbook has no visible worksheet; " + w.choices())
}

func (w *Workbook) choices() string {
	names := w.worksheetNames()
	if len(names) == 0 {
		return "it has no sheet with cells"
	}
	return "choose from " + strings.Join(names, ", ")
}

func (w *Workbook) worksheetNames() []string {
	var names []string
	for _, s := range w.sheets {
		if s.isWorksheet {
			names = append(names, s.name)
		}
	}
	return names
}

// OthersWithData names the other worksheets, hidden or not, that have a cell with a value. It reads each as far as its
// first such cell.
func (w *Workbook) OthersWithData(sheet string) ([]string, error) {
	chosen, err := w.find(sheet)
	if err != nil {
		return nil, err
	}
	var names []string
	// Each part is read once, however many sheets point to it.
	partHasData := map[string]bool{}
	for _, other := range w.sheets {
		if other == chosen || !other.isWorksheet {
			continue
		}
		key := partKey(other.part)
		if _, isKnown := partHasData[key]; !isKnown {
			if partHasData[key], err = w.hasData(other); err != nil {
				return nil, err
			}
		}
		if partHasData[key] {
			names = append(names, other.name)
		}
	}
	return names, nil
}

func (w *Workbook) hasData(s sheet) (bool, error) {
	cursor, err := openCursor(w.parts, s)
	if err != nil {
		return false, err
	}
	defer cursor.Close()
	for cursor.nextRow() {
		for cursor.nextCell() {
			if cursor.cell.hasContent() {
				return true, nil
			}
		}
	}
	return false, cursor.failure()
}
