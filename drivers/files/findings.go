package files

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/engine/schema"
)

func warning(file, code, message, fix string) schema.Finding {
	return schema.Finding{
		Severity: schema.Warning, Code: code, Message: message, Fix: fix,
		Position: schema.Position{File: file},
	}
}

// distinctNames names an empty header by its place, and numbers a repeated one.
func distinctNames(written []string) []string {
	taken, used := map[string]bool{}, map[string]int{}
	for _, name := range written {
		taken[strings.ToLower(name)] = true
	}
	names := slices.Clone(written)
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
	}
	return names
}

// renamed is the warning for the column at a place that distinctNames has named.
func renamed(file string, place int, written, name string) schema.Finding {
	fault, fix := "has no name", "rename it in an override, or set read: {header: false} if the first row is data"
	if written != "" {
		fault, fix = fmt.Sprintf("repeats the name %q", written), "rename it in an override"
	}
	return warning(file, "header_name", fmt.Sprintf("column %d %s, so it is called %q", place+1, fault, name), fix)
}

// partitionFindings warn of Hive's KEY=VALUE folders, where they tell the files apart and no column does.
func partitionFindings(inputs []*input.Input, columns []schema.Column) (findings []schema.Finding) {
	for folder := range strings.SplitSeq(path.Dir(filepath.ToSlash(inputs[0].Name)), "/") {
		key, _, isPartition := strings.Cut(folder, "=")
		elsewhere := func(in *input.Input) bool { return !strings.Contains(filepath.ToSlash(in.Name), folder+"/") }
		namedByKey := func(c schema.Column) bool { return strings.EqualFold(c.Name, key) }
		if isPartition && slices.ContainsFunc(inputs, elsewhere) && !slices.ContainsFunc(columns, namedByKey) {
			message := fmt.Sprintf("%q is only in the names of the folders, so it is not exported", key)
			findings = append(findings, warning(inputs[0].Name, "partition_folders", message,
				"write the files with their partition columns, or export each folder by itself"))
		}
	}
	return findings
}
