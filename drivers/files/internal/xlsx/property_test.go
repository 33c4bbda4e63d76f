package xlsx

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/typejig/typejig/internal/testenv"
)

// sample is a value for excelize to write, and the cell that should come back.
type sample struct {
	value any
	want  string
}

func drawSample(t *rapid.T) sample {
	switch rapid.IntRange(0, 5).Draw(t, "kind") {
	case 0:
		text := rapid.StringOf(rapid.RuneFrom([]rune(" \t\r\n<&\"0_😀"), unicode.L)).Draw(t, "text")
		return sample{value: text, want: "text " + text}
	case 1:
		integer := rapid.Int64().Draw(t, "integer")
		return sample{value: integer, want: fmt.Sprint("number ", integer)}
	case 2:
		// Excelize writes no more than 15 digits of a float.
		digits := rapid.Int64Range(-1e15+1, 1e15-1).Draw(t, "digits")
		value := float64(digits) / math.Pow10(rapid.IntRange(0, 9).Draw(t, "decimals"))
		return sample{value: value, want: "number " + strconv.FormatFloat(value, 'f', -1, 64)}
	case 3:
		truth := rapid.Bool().Draw(t, "truth")
		return sample{value: truth, want: fmt.Sprint("bool ", truth)}
	case 4:
		first := time.Date(1904, time.January, 2, 0, 0, 0, 0, time.UTC).UnixMilli()
		last := time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC).UnixMilli()
		moment := time.UnixMilli(rapid.Int64Range(first, last).Draw(t, "moment")).UTC()
		spelled := strings.TrimSuffix(moment.Format("2006-01-02T15:04:05.000"), ".000")
		return sample{value: moment, want: "moment " + spelled}
	}
	return sample{want: "empty"}
}

func TestWhatExcelizeWroteComesBack(t *testing.T) {
	const name = "Sheet1"
	testenv.Property(t, func(t *rapid.T) {
		file := excelize.NewFile()
		must(t, file.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(rapid.Bool().Draw(t, "1904"))}))
		withTime, err := file.NewStyle(&excelize.Style{NumFmt: 22})
		must(t, err)
		var want []string
		for i, row := range rapid.SliceOfN(rapid.SliceOfN(rapid.Custom(drawSample), 0, 8), 0, 8).Draw(t, "rows") {
			var cells []string
			for j, sample := range row {
				reference, err := excelize.CoordinatesToCellName(j+1, i+1)
				must(t, err)
				must(t, file.SetCellValue(name, reference, sample.value))
				if _, isMoment := sample.value.(time.Time); isMoment {
					must(t, file.SetCellStyle(name, reference, reference, withTime))
				}
				cells = append(cells, sample.want)
			}
			for len(cells) > 0 && cells[len(cells)-1] == "empty" {
				cells = cells[:len(cells)-1]
			}
			if len(cells) > 0 {
				want = append(want, fmt.Sprintf("%d: %s", i+1, strings.Join(cells, "|")))
			}
		}
		wantLines(t, mustRead(t, packExcelize(t, file)), want...)
	})
}
