package export_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

func TestCheckUnchanged(t *testing.T) {
	newTable := func() schema.Table {
		return schema.Table{
			Columns: []schema.Column{
				{Name: "id", Native: "integer"},
				{Name: "code", Native: "text", Collation: "C"},
				{Name: "at", Native: "timestamp"},
				{Name: "unread", Native: "text"},
			},
			PrimaryKey: []string{"id"}, UniqueKeys: [][]string{{"id"}, {"code"}},
		}
	}
	was := newTable()
	scan := export.Scan{Table: was, Key: was.Columns[1:2], Columns: []export.ScanColumn{{Column: was.Columns[2]}}}
	for name, c := range map[string]struct {
		change func(*schema.Table)
		want   string
	}{
		"a new column": {
			change: func(t *schema.Table) { t.Columns = append(t.Columns, schema.Column{Name: "u"}) },
		},
		"an unread column leaves": {
			change: func(t *schema.Table) { t.Columns = t.Columns[:3] },
		},
		"a column leaves": {
			change: func(t *schema.Table) { t.Columns = t.Columns[:2] },
			want:   `column "at" is gone`,
		},
		"another type": {
			change: func(t *schema.Table) { t.Columns[2].Native = "date" },
			want:   "was timestamp, and is now date",
		},
		"another type of key": {
			change: func(t *schema.Table) { t.Columns[1].Native = "name" },
			want:   `"code" was text`,
		},
		"another collation": {
			change: func(t *schema.Table) { t.Columns[1].Collation = "de" },
			want:   "is now sorted by de",
		},
		"a nullable key": {
			change: func(t *schema.Table) { t.Columns[1].Nullable = true },
			want:   "no longer a unique key",
		},
		"no index on the key": {
			change: func(t *schema.Table) { t.UniqueKeys = t.UniqueKeys[:1] },
			want:   "no longer a unique key",
		},
		"no primary key": {
			change: func(t *schema.Table) { t.PrimaryKey = nil },
			want:   "primary key is no longer (id)",
		},
	} {
		now := newTable()
		c.change(&now)
		err := scan.CheckUnchanged(now)
		changed := errors.Is(err, export.ErrSourceChanged)
		if changed != (c.want != "") || (changed && !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
