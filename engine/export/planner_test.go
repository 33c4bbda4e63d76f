package export

import (
	"testing"
	"time"
)

func TestChunksAimAtAQuarterOfASecond(t *testing.T) {
	for name, c := range map[string]struct {
		fixed         bool
		planned, want int64
		took          time.Duration
	}{
		"a slow chunk shrinks":        {planned: 1000, took: time.Second, want: 250},
		"a quick one grows":           {planned: 1000, took: 125 * time.Millisecond, want: 2000},
		"by four times at most":       {planned: 1000, took: 0, want: 4000},
		"up to a limit":               {planned: 200_000, took: time.Millisecond, want: 250_000},
		"and down to one":             {planned: 1000, took: time.Hour, want: 16},
		"a fixed size stays":          {fixed: true, planned: 1000, took: time.Hour, want: 1000},
		"a resumed chunk is no guide": {planned: 0, took: time.Hour, want: 1000},
	} {
		t.Run(name, func(t *testing.T) {
			p := &planner{fixed: c.fixed}
			p.rows.Store(1000)
			p.learn(c.planned, c.took)
			if got := p.rows.Load(); got < c.want-1 || got > c.want { // it may round down
				t.Errorf("the next chunk has %d rows, want %d", got, c.want)
			}
		})
	}
}
