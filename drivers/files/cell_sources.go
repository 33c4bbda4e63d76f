package files

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/drivers/files/internal/sniff"
	"github.com/typejig/typejig/drivers/files/internal/xlsx"
	"github.com/typejig/typejig/drivers/internal/csvtext"
	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/drivers/internal/window"
)

type csvSource struct {
	file    *cellFile
	dialect csvtext.Dialect
}

func (s *csvSource) findHead(ctx context.Context, known sniff.Known) (head sniff.Head, err error) {
	err = s.read(ctx, func(text *window.Window) error {
		var records []sniff.Record
		s.dialect, records, err = sniff.Dialect(text, input.StretchBytes, s.file.written)
		head = sniff.FindHead(records, known)
		return err
	})
	s.file.delimiter = s.dialect.Delimiter
	s.dialect.Skip = int(head.First.Line - 1)
	return head, err
}

func (s *csvSource) withRows(ctx context.Context, use func(grid.Reader) error) error {
	return s.read(ctx, func(text *window.Window) error { return use(csvtext.NewReader(text, s.dialect)) })
}

func (s *csvSource) read(ctx context.Context, use func(*window.Window) error) error {
	return s.file.in.ReadText(ctx, func(text *window.Window) error {
		err := use(text)
		if tooLong, ok := errors.AsType[grid.TooLongError](err); ok {
			return s.file.in.Faultf("line %d: %w", tooLong.Line, tooLong)
		}
		return err
	})
}

type sheetSource struct {
	file *cellFile
	// archive is kept, since the checksums in its directory tell if the workbook changes.
	archive *zip.Reader
	sheet   string
}

func (s *sheetSource) findHead(ctx context.Context, known sniff.Known) (head sniff.Head, err error) {
	f := s.file
	if s.archive, err = f.in.Archive(); err != nil {
		return head, f.in.Explain(err)
	}
	if err := s.withWorkbook(s.chooseSheet); err != nil {
		return head, err
	}
	var skip int64
	if f.Skip != nil {
		skip = int64(*f.Skip)
	}
	err = s.withRows(ctx, func(rows grid.Reader) error {
		records, err := sniff.Sample(rows, skip)
		head = sniff.FindSheetHead(records, known)
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	})
	if err == nil && len(head.First.Cells) == 0 && len(f.findings) > 0 {
		err = f.in.Faultf("has nothing on its first sheet: %s; %s", f.findings[0].Message, f.findings[0].Fix)
	}
	return head, err
}

func (s *sheetSource) chooseSheet(workbook *xlsx.Workbook) (err error) {
	f := s.file
	if s.sheet, err = workbook.Choose(f.Sheet); err != nil || f.Sheet != "" {
		return err
	}
	others, err := workbook.OthersWithData(s.sheet)
	if len(others) > 0 {
		message := fmt.Sprintf("only the sheet %q is read, and there is data in %s too", s.sheet, quoteAll(others))
		f.findings = append(f.findings, warning(f.in.Name, "other_sheets", message, "choose with read: {sheet: NAME}"))
	}
	return err
}

func quoteAll(names []string) string {
	const most = 5
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

func (s *sheetSource) withWorkbook(use func(*xlsx.Workbook) error) error {
	workbook, err := xlsx.Open(s.archive)
	if err != nil {
		return s.file.in.Explain(err)
	}
	defer workbook.Close()
	return s.file.in.Explain(use(workbook))
}

func (s *sheetSource) withRows(_ context.Context, use func(grid.Reader) error) error {
	return s.withWorkbook(func(workbook *xlsx.Workbook) error {
		rows, err := workbook.Rows(s.sheet, s.file.area)
		if err != nil {
			return err
		}
		defer rows.Close()
		return use(rows)
	})
}
