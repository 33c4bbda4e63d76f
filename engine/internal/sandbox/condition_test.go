package sandbox

import (
	"fmt"
	"strings"
	"testing"
)

func evaluate(source string) string {
	condition, err := Compile[sample](source)
	if err != nil {
		return err.Error()
	}
	holds, err := condition.Holds(&sample{Name: "id"})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(holds)
}

func TestConditionsAreBounded(t *testing.T) {
	doubled := func(times int) string {
		source := "let a0 = Name;"
		for i := range times {
			source += fmt.Sprintf("let a%d = a%d + a%[2]d;", i+1, i)
		}
		return source
	}
	huge := strings.Repeat("a{1000}", 200)
	for _, c := range []struct{ name, source, want string }{
		{"let", `let n = upper(Name); n == "ID" || n == "KEY"`, "true"},
		{"let doubling", doubled(40) + `a40 == ""`, "too large"},
		{"in a range", "len(Name) in 1..999999999", "true"},
		{"range as a list", "len(1..999999) > 0", "memory budget"},
		{"loop", "all([1, 2], # > 0)", "unknown name all"},
		{"built pattern", `"id_x" matches "^" + Name + "_"`, "true"},
		{"huge pattern", `Name matches "` + huge + `"`, "too large"},
		{"huge built pattern", `Name matches Name + "` + huge + `"`, "too large"},
		{"pattern times text", doubled(11) + `a11 matches "` + huge[:70] + `"`, "too large"},
		{"source", `Name == "` + strings.Repeat("x", 1<<20) + `"`, "too large"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := evaluate(c.source); !strings.Contains(got, c.want) {
				t.Errorf("want %q in %.300s", c.want, got)
			}
		})
	}
}
