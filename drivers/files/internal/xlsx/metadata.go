package xlsx

import "fmt"

// readSheets returns a workbook's sheets in the order of their tabs, and its date system.
func readSheets(p parts, main string, links []link) ([]sheet, dateSystem, error) {
	file, err := openExcerpt(p, main, usualWorkbookPart, "workbookPr", "sheets")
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
	tabs := file.WorkBook.Sheets.Sheet
	if len(tabs) > maxSheets {
		return nil, 0, fmt.Errorf("the workbook has more than the limit of %d sheets", maxSheets)
	}

	byID := map[string]link{}
	for _, link := range links {
		byID[link.id] = link
	}
	var sheets []sheet
	for _, tab := range tabs {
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
	file, err := openExcerpt(p, name, usualStylesPart, "numFmts", "cellXfs")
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
