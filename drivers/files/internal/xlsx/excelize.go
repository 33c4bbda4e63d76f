package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"
)

// The names under which excelize looks for parts.
const (
	usualWorkbookPart = "xl/workbook.xml"
	usualStylesPart   = "xl/styles.xml"
)

const linkToWorkbook = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
	`<Relationship Id="rId1" Type="` + excelize.SourceRelationshipOfficeDocument + `"` +
	` Target="` + usualWorkbookPart + `"/></Relationships>`

// readSheets returns a workbook's sheets in the order of their tabs, and its date system.
func readSheets(p parts, main string, links []link) ([]sheet, dateSystem, error) {
	file, err := openSmallPart(p, main, usualWorkbookPart)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", main, err)
	}
	system := system1900
	if properties.Date1904 != nil && *properties.Date1904 {
		system = system1904
	}

	byID := map[string]link{}
	for _, link := range links {
		byID[link.id] = link
	}
	var sheets []sheet
	for _, tab := range file.WorkBook.Sheets.Sheet {
		link, found := byID[tab.ID]
		isVisible := tab.State == "" || tab.State == "visible"
		// Old macro workbooks list their code modules as hidden sheets with no part.
		isModule := tab.ID == "" && !isVisible
		if !found && !isModule {
			return nil, 0, fmt.Errorf("%s does not say where sheet %.100q is", main, tab.Name)
		}
		sheets = append(sheets, sheet{
			name:        string(unescape([]byte(tab.Name))),
			part:        link.part,
			isWorksheet: link.kind == "worksheet",
			isVisible:   isVisible,
		})
	}
	return sheets, system, nil
}

// readFormats returns the number format of each style. It does not use GetStyle, which ignores a workbook's own code
// for a built-in id.
func readFormats(p parts, name string) ([]format, error) {
	if name == "" {
		return nil, nil
	}
	file, err := openSmallPart(p, name, usualStylesPart)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	styles := file.Styles
	if styles.CellXfs == nil {
		return nil, nil
	}
	custom := map[int]format{}
	if styles.NumFmts != nil {
		for _, code := range styles.NumFmts.NumFmt {
			custom[code.NumFmtID] = parseFormat(code.FormatCode)
		}
	}
	formats := make([]format, len(styles.CellXfs.Xf))
	for i, style := range styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		var isCustom bool
		if formats[i], isCustom = custom[*style.NumFmtID]; !isCustom {
			formats[i] = builtInFormat(*style.NumFmtID)
		}
	}
	return formats, nil
}

// openSmallPart gives excelize an archive of one part under its usual name, as it unpacks all that it is given.
func openSmallPart(p parts, name, usualName string) (*excelize.File, error) {
	if err := checkSmallPart(p, name); err != nil {
		return nil, err
	}
	part, err := p.file(name)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	if err := repack(&archive, part, usualName); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file, err := excelize.OpenReader(&archive)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}

// checkSmallPart refuses a part that is damaged, or that would take excelize too much memory.
func checkSmallPart(p parts, name string) error {
	s, err := p.scan(name, maxSmallPartBytes)
	if err != nil {
		return err
	}
	defer s.Close()
	for s.err == nil && len(s.open) > 0 {
		s.next()
		if s.elements > maxSmallPartElements {
			s.fail(fmt.Errorf("the XML has more than the limit of %d elements", maxSmallPartElements))
		}
	}
	if s.finish(); s.err != nil {
		return fmt.Errorf("%s: %w", name, s.err)
	}
	return nil
}

func repack(to io.Writer, part *zip.File, name string) error {
	archive := zip.NewWriter(to)
	links, err := archive.Create("_rels/.rels")
	if err != nil {
		return err
	}
	if _, err := io.WriteString(links, linkToWorkbook); err != nil {
		return err
	}
	renamed := *part
	renamed.Name = name
	if err := archive.Copy(&renamed); err != nil {
		return err
	}
	return archive.Close()
}
