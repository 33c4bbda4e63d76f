package parquet

import "strings"

// names finds the first column or field that has a name, or else has it in another case.
type names struct{ exact, folded map[string]int }

func newNames(count int, name func(int) string) names {
	n := names{exact: make(map[string]int, count), folded: make(map[string]int, count)}
	for i := count - 1; i >= 0; i-- {
		n.exact[name(i)], n.folded[strings.ToLower(name(i))] = i, i
	}
	return n
}

func (n names) find(name string) (place int, found bool) {
	if place, found = n.exact[name]; !found {
		place, found = n.folded[strings.ToLower(name)]
	}
	return place, found
}
