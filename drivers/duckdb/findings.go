package duckdb

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/duckdb/internal/infer"
	"github.com/typejig/typejig/engine/schema"
)

func warning(file, code, message, fix string) schema.Finding {
	return schema.Finding{
		Severity: schema.Warning, Code: code, Message: message, Fix: fix,
		Position: schema.Position{File: file},
	}
}

// distinctNames names an empty header by its place, and numbers a repeated one.
func distinctNames(file string, written []string) (names []string, findings []schema.Finding) {
	taken, used := map[string]bool{}, map[string]int{}
	for _, name := range written {
		taken[strings.ToLower(name)] = true
	}
	names = slices.Clone(written)
	for i, name := range written {
		base := cmp.Or(name, fmt.Sprintf("column_%d", i+1))
		key := strings.ToLower(base)
		if name != "" && used[key] == 0 {
			used[key] = 1
			continue
		}
		for names[i] = base; taken[strings.ToLower(names[i])]; names[i] = fmt.Sprintf("%s_%d", base, used[key]) {
			used[key] = max(used[key], 1) + 1
		}
		taken[strings.ToLower(names[i])] = true
		fault := "has no name"
		if name != "" {
			fault = fmt.Sprintf("repeats the name %q", name)
		}
		message := fmt.Sprintf("column %d %s, so it is called %q", i+1, fault, names[i])
		findings = append(findings, warning(file, "header_name", message, "rename it in an override"))
	}
	return names, findings
}

// partitionFindings warn of Hive's KEY=VALUE folders, where they tell the files apart and no column does.
func partitionFindings(paths []string, columns []schema.Column) (findings []schema.Finding) {
	for folder := range strings.SplitSeq(filepath.Dir(paths[0]), string(filepath.Separator)) {
		key, _, isPartition := strings.Cut(folder, "=")
		elsewhere := func(path string) bool { return !strings.Contains(path, folder+string(filepath.Separator)) }
		namedByKey := func(c schema.Column) bool { return strings.EqualFold(c.Name, key) }
		if isPartition && slices.ContainsFunc(paths, elsewhere) && !slices.ContainsFunc(columns, namedByKey) {
			message := fmt.Sprintf("%q is only in the names of the folders, so it is not exported", key)
			findings = append(findings, warning(paths[0], "partition_folders", message,
				"write the files with their partition columns, or export each folder by itself"))
		}
	}
	return findings
}

// differences records how the files of a set differ from one another.
type differences struct {
	files   []string
	present []map[string]bool
	// columns are those of all the files so far.
	columns []schema.Column
	widened []schema.Finding
}

// note takes a file's own names, and the columns of the set now that it has been read.
func (d *differences) note(file string, names []string, columns []schema.Column) {
	if len(names) == 0 {
		return
	}
	present, before := map[string]bool{}, map[string]schema.Column{}
	for _, name := range names {
		present[strings.ToLower(name)] = true
	}
	for _, c := range d.columns {
		before[c.Name] = c
	}
	for _, c := range columns {
		if was, ok := before[c.Name]; ok && was.Native != infer.Empty && !was.Type.Equal(c.Type) {
			message := fmt.Sprintf("this file widens it from %s to %s", was.Type, c.Type)
			finding := warning(file, "files_differ", message, "")
			finding.Column = c.Name
			d.widened = append(d.widened, finding)
		}
	}
	d.files, d.present, d.columns = append(d.files, file), append(d.present, present), columns
}

func (d *differences) findings() []schema.Finding {
	findings := d.widened
	for _, c := range d.columns {
		var lacking []string
		for i, file := range d.files {
			if !d.present[i][strings.ToLower(c.Name)] {
				lacking = append(lacking, file)
			}
		}
		if len(lacking) == 0 {
			continue
		}
		finding := warning(lacking[0], "files_differ", "this file lacks it, so its rows get NULL", "")
		finding.Column = c.Name
		if len(lacking) > 1 {
			finding.Message = fmt.Sprintf("this file and %d more lack it, so their rows get NULL", len(lacking)-1)
		}
		findings = append(findings, finding)
	}
	return findings
}
