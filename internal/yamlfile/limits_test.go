package yamlfile

import (
	"fmt"
	"strings"
	"testing"
)

type listing struct {
	Names   []string            `yaml:"names"`
	Exports []map[string]string `yaml:"exports"`
}

func TestFilesAreBounded(t *testing.T) {
	var keys strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&keys, "k%d: v, ", i)
	}
	long := strings.Repeat("x", 35_000)
	for _, c := range []struct {
		name, start, repeated string
		times                 int
		end, want             string
	}{
		{"flow list", "names: [", "a,", 8_000_000, "]", "f.yaml:1: the file has more than 2000000 values; split"},
		{"block list", "names:\n", "- a\n", 4_000_000, "", "f.yaml:2000001: the file has more than 2000000 values;"},
		{"aliased text", "names: [&a " + long, ", *a", 20_000, "]", "f.yaml:1: the file has more than 64 MiB"},
		{"aliased key", "exports: [&a {? " + long + ": v}", ", *a", 20_000, "]", "more than 64 MiB"},
		{"merges", "exports: [&a {" + keys.String() + "}, {<<: [", "*a, ", 20_000, "]}]", "more than 2000000 values"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := c.start + strings.Repeat(c.repeated, c.times) + c.end
			err := Decode("f.yaml", []byte(text), &listing{}, nil)
			if !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("want %q in %.300v", c.want, err)
			}
		})
	}
}

func TestTheLargestProjectFileIsRead(t *testing.T) {
	const export = "  - {source: shop, table: orders_2024, name: orders, format: csv}\n"
	text := "exports:\n" + strings.Repeat(export, maxFileBytes/len(export)-1)
	if err := Decode("f.yaml", []byte(text), &listing{}, nil); err != nil {
		t.Error(err)
	}
}
