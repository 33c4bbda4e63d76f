package mysql

import (
	"database/sql"
	"testing"
)

func TestParseDefault(t *testing.T) {
	const computed, none = "default_generated", "not carried"
	for _, c := range []struct {
		name, dataType, written, extra string
		isMariaDB                      bool
		want                           string
	}{
		{"text that looks like SQL", "varchar", "now()", "", false, "now()"},
		{"the same in MariaDB", "varchar", "'now()'", "", true, "now()"},
		{"text as an expression", "text", `_utf8mb4\'it\\\'s\'`, computed, false, "it's"},
		{"garbled text", "text", `_utf8mb4\'Ã©\'`, computed, false, none},
		{"lost character", "varchar", "?", "", false, none},
		{"bits", "bit", "b'101'", "", false, "5"},
		{"bytes", "varbinary", "0x00ff", computed, false, "00ff"},
		{"bytes that may be cut", "varbinary", "0x61", "", false, none},
		{"float", "float", "-0.25", "", false, "-0.25"},
		{"float that may be rounded", "float", "16777200", "", true, none},
		{"instant", "timestamp", "2024-01-01 00:00:00", "", false, "2024-01-01 00:00:00Z"},
		{"now", "datetime", "CURRENT_TIMESTAMP(6)", computed, false, "session"},
		{"now in UTC", "datetime", "utc_timestamp()", "", true, "utc"},
		{"midnight", "datetime", "curdate()", "", true, none},
		{"function", "char", "uuid()", computed, false, none},
	} {
		t.Run(c.name, func(t *testing.T) {
			column := columnValues{dataType: c.dataType, extra: c.extra, written: sql.NullString{String: c.written}}
			d, whyNot := column.parseDefault(c.isMariaDB)
			got := d.Value + string(d.Clock)
			if whyNot != "" {
				got = none
			}
			if got != c.want {
				t.Errorf("got %q (%s), want %q", got, whyNot, c.want)
			}
		})
	}
}
