package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// The names under which excelize looks for parts.
const (
	usualWorkbookPart = "xl/workbook.xml"
	usualStylesPart   = "xl/styles.xml"
)

// neededParts are the least that excelize opens.
var neededParts = map[string]string{
	"_rels/.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
		`<Relationship Id="rId1" Type="` + excelize.SourceRelationshipOfficeDocument + `"` +
		` Target="` + usualWorkbookPart + `"/></Relationships>`,
	usualWorkbookPart: `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"/>`,
}

// span is a run of a part's bytes.
type span struct{ start, end int64 }

// openExcerpt gives excelize one part, under its usual name and with only the wanted children of its root. Excelize
// holds all that it is given, and an old workbook may have a great many unused names and styles.
func openExcerpt(p parts, name, usualName string, wanted ...string) (*excelize.File, error) {
	s, err := p.scan(name, maxSmallPartBytes)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	spans := findSpans(s, wanted)
	if s.err != nil {
		return nil, fmt.Errorf("%s: %w", name, s.err)
	}
	excerpt, err := readSpans(p, name, spans)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, describe(err))
	}
	contents := maps.Clone(neededParts)
	contents[usualName] = excerpt
	file, err := openContents(contents)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, describe(err))
	}
	return file, nil
}

// findSpans checks a part to its end, and finds the tags of its root and the wanted children between them.
func findSpans(s *scanner, wanted []string) []span {
	start := s.decoder.InputOffset()
	spans := []span{{start: 0, end: start}}
	size, elements := start, s.elements
	for before := s.elements; s.nextChild(); before = s.elements {
		isWanted := slices.Contains(wanted, s.name)
		s.skip()
		end := s.decoder.InputOffset()
		if isWanted {
			spans = append(spans, span{start: start, end: end})
			size += end - start
			elements += s.elements - before
		}
		start = end
		s.fail(checkExcerpt(size, elements))
	}
	end := s.decoder.InputOffset()
	s.fail(checkExcerpt(size+end-start, elements))
	s.finish()
	return append(spans, span{start: start, end: end})
}

func checkExcerpt(size int64, elements int) error {
	if size > maxExcerptBytes {
		return fmt.Errorf("the sheets or styles take more than the limit of %d MiB", maxExcerptBytes>>20)
	}
	if elements > maxExcerptElements {
		return fmt.Errorf("the sheets or styles take more than the limit of %d XML elements", maxExcerptElements)
	}
	return nil
}

func readSpans(p parts, name string, spans []span) (string, error) {
	file, err := p.file(name)
	if err != nil {
		return "", err
	}
	content, err := file.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	var excerpt strings.Builder
	var offset int64
	for _, span := range spans {
		if _, err := io.CopyN(io.Discard, content, span.start-offset); err != nil {
			return "", err
		}
		if _, err := io.CopyN(&excerpt, content, span.end-span.start); err != nil {
			return "", err
		}
		offset = span.end
	}
	return excerpt.String(), nil
}

func openContents(contents map[string]string) (*excelize.File, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range contents {
		part, err := archive.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(part, content); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return excelize.OpenReader(&packed)
}
