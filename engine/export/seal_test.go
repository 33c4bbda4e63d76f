package export_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/drivertest"
)

func TestTheCheckpointOfAHiddenKey(t *testing.T) {
	ids := []int64{7770001, 7770002, 7770003, 7770004, 7770005, 7770006, 7770007}
	for name, c := range map[string]struct {
		first, retry string
		wantResumed  int64
		wantError    string
	}{
		"is encrypted":               {first: "k", retry: "k", wantResumed: 6},
		"needs the same key":         {first: "k", retry: "other", wantError: "another redact_key"},
		"is not written without one": {},
	} {
		t.Run(name, func(t *testing.T) {
			folder := drivertest.NewFolder()
			hiding := func(db *database, key string) export.Job {
				job := db.job(folder)
				id := &job.Layout.Columns[0]
				id.Conversion = schema.Conversion{Via: new(id.Type), Redact: schema.Cover}
				id.Type = schema.Type{Kind: schema.String}
				job.RedactKey, job.Resume = convert.Key(key), true
				return job
			}
			_, err := export.Run(t.Context(), hiding(&database{ids: ids, fault: failAt(3, errors.New("cut"))}, c.first))
			expectError(t, err, "cut")
			for path, content := range folder.Files() {
				if strings.Contains(string(content), "777000") {
					t.Errorf("%s has a key: %s", path, content)
				}
			}
			result, err := export.Run(t.Context(), hiding(&database{ids: ids}, c.retry))
			if c.wantError != "" {
				expectError(t, err, c.wantError)
			} else if err != nil || result.Rows != 7 || result.Resumed != c.wantResumed {
				t.Errorf("got %+v, %v; want 7 rows, %d of them resumed", result, err, c.wantResumed)
			}
		})
	}
}
