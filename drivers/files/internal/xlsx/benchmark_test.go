package xlsx

import (
	"fmt"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/typejig/typejig/drivers/internal/grid"
)

func BenchmarkRows(b *testing.B) {
	const rows, columns = 20_000, 6
	file := excelize.NewFile()
	start := time.Date(2024, time.March, 15, 0, 0, 0, 0, time.UTC)
	for i := range rows {
		moment := start.Add(time.Duration(i) * time.Minute)
		row := [columns]any{i, fmt.Sprint("customer ", i), "open", float64(i) / 100, moment, i%2 == 0}
		must(b, file.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), new(row[:])))
	}
	packed := packExcelize(b, file)
	b.ReportAllocs()
	for b.Loop() {
		workbook := open(b, packed)
		must(b, eachBlock(workbook, Range{}, func(*grid.Block) {}))
		must(b, workbook.Close())
	}
	b.ReportMetric(float64(b.N*rows*columns)/b.Elapsed().Seconds(), "cells/s")
}
