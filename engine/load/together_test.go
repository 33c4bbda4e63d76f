package load_test

import (
	"fmt"
	"testing"

	"github.com/typejig/typejig/engine/load"
)

func TestGroups(t *testing.T) {
	link := func(child, parent int) load.Link { return load.Link{Child: child, Parent: parent} }
	for _, c := range []struct {
		name  string
		links []load.Link
		want  string
	}{
		{"no keys", nil, "[]"},
		{"two pairs", []load.Link{link(3, 1), link(0, 2)}, "[[0 2] [1 3]]"},
		{"through a third", []load.Link{link(3, 1), link(0, 3)}, "[[0 1 3]]"},
		{"a circle", []load.Link{link(1, 2), link(2, 1)}, "[[1 2]]"},
		{"from outside", []load.Link{link(-1, 2), link(-1, 0)}, "[[0] [2]]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := fmt.Sprint(load.Groups(4, c.links)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
