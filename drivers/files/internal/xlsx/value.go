package xlsx

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/typejig/typejig/drivers/internal/grid"
)

// appendValue appends the text of a cell that has content, and gives its kind.
func (w *Workbook) appendValue(text []byte, cell *storedCell) ([]byte, grid.Kind, error) {
	if !cell.hasValue {
		return appendFormula(text, cell.formula), grid.Error, nil
	}
	switch cell.cellType {
	case typeUnstated, typeNumber:
		return w.appendNumeric(text, cell)
	case typeShared:
		text, err := w.appendShared(text, cell.value)
		return text, grid.Text, err
	case typeInline, typeString:
		return append(text, cell.value...), grid.Text, nil
	case typeBool:
		value, err := strconv.ParseBool(string(cell.value))
		if err != nil {
			return text, grid.Empty, fmt.Errorf("%.40q is not a boolean", cell.value)
		}
		return strconv.AppendBool(text, value), grid.Bool, nil
	case typeError:
		return append(text, cell.value...), grid.Error, nil
	case typeISO:
		return w.appendMoment(text, cell)
	}
	return text, grid.Empty, fmt.Errorf("%.40q is not a type of cell", cell.cellType)
}

func appendFormula(text, formula []byte) []byte {
	// Of the cells that share a formula, only the first has its text.
	if len(formula) == 0 {
		return append(text, "=(shared formula)"...)
	}
	text = append(text, '=')
	return append(text, bytes.TrimPrefix(formula, []byte("="))...)
}

func (w *Workbook) appendShared(text, stored []byte) ([]byte, error) {
	index, err := strconv.ParseUint(string(stored), 10, 64)
	if err != nil {
		return text, fmt.Errorf("%.40q is not the index of a shared string", stored)
	}
	return w.shared.appendTo(text, index)
}

func (w *Workbook) appendNumeric(text []byte, cell *storedCell) ([]byte, grid.Kind, error) {
	shown, err := w.formatOf(cell.style)
	if err != nil {
		return text, grid.Empty, err
	}
	if shown == plainFormat {
		text, err = appendNumber(text, cell.value)
		return text, grid.Number, err
	}
	serial, err := parseNumber(cell.value)
	if err != nil {
		return text, grid.Empty, err
	}
	text, kind := appendSerial(text, serial, shown, w.system)
	if kind == grid.Error {
		text = append(text, "date serial "...)
		text, err = appendNumber(text, cell.value)
	}
	return text, kind, err
}

func (w *Workbook) appendMoment(text []byte, cell *storedCell) ([]byte, grid.Kind, error) {
	shown, err := w.formatOf(cell.style)
	if err != nil {
		return text, grid.Empty, err
	}
	text, kind := appendISO(text, string(cell.value), shown)
	if kind == grid.Error {
		text = append(text, cell.value...)
	}
	return text, kind, nil
}

// formatOf fails for a style that the workbook lacks, since the number might be a date.
func (w *Workbook) formatOf(style string) (format, error) {
	formats, err := w.formats()
	if err != nil {
		return plainFormat, err
	}
	index := 0
	if style != "" {
		index, err = strconv.Atoi(style)
	}
	switch {
	case err == nil && index >= 0 && index < len(formats):
		return formats[index], nil
	case err == nil && index == 0:
		return plainFormat, nil
	}
	return plainFormat, fmt.Errorf("style %.40q is out of range: the workbook has %d", style, len(formats))
}
