package load_test

import (
	"context"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/load"
)

func TestRowsWithACastPassThroughATemporaryTable(t *testing.T) {
	const sent, cast = 10, 9
	for name, c := range map[string]struct {
		castSQL, failing, steps string
		rows                    int64
	}{
		"no cast":         {steps: "send", rows: sent},
		"a cast":          {castSQL: "id + 0", steps: "stage send-staged cast", rows: cast},
		"the stage fails": {castSQL: "id + 0", failing: "stage", steps: "stage"},
		"sending fails":   {castSQL: "id + 0", failing: "send-staged", steps: "stage send-staged"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := exported(t, tenRows, "").Plan
			plan.Columns[0].CastSQL = c.castSQL
			d := &target{failing: c.failing}
			rows, err := load.Sender{
				Plan:   plan,
				Direct: "copy",
				Stage:  func(_ context.Context, statement dialect.Statement) error { return d.step(string(statement)) },
				Send: func(_ context.Context, sql string) (int64, error) {
					if strings.Contains(sql, "pg_temp") {
						return sent, d.step("send-staged")
					}
					return sent, d.step("send")
				},
				Cast: func(context.Context, string) (int64, error) { return cast, d.step("cast") },
			}.Fill(t.Context())
			steps := strings.Join(d.steps, " ")
			if steps != c.steps || rows != c.rows || (err != nil) != (c.failing != "") {
				t.Errorf("got %d rows and the error %v after %q, want %d after %q", rows, err, steps, c.rows, c.steps)
			}
		})
	}
}
