package postgres

import (
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

func TestParseDefault(t *testing.T) {
	const instant, wallClock = "timestamp with time zone", "timestamp without time zone"
	for _, c := range []struct {
		name, expression, typeName string
		want                       *schema.Default
	}{
		{"number", "1.5", "numeric(9,2)", &schema.Default{Value: "1.5"}},
		{"negative number", "'-1'::integer", "bigint", &schema.Default{Value: "-1"}},
		{"text", "'it''s'::character varying", "character varying(9)", &schema.Default{Value: "it's"}},
		{"bytes", `'\x00ff'::bytea`, "bytea", &schema.Default{Value: "00ff"}},
		{"empty array", "'{}'::text[]", "text[]", &schema.Default{Value: "[]"}},
		{"other array", "'{a}'::text[]", "text[]", nil},
		{"now", "now()", instant, &schema.Default{Clock: schema.SessionClock}},
		{"now in UTC", "timezone('utc'::text, now())", wallClock, &schema.Default{Clock: schema.UTCClock}},
		{"UTC's clock read in the session's zone", "timezone('utc'::text, now())", instant, nil},
		{"midnight", "CURRENT_DATE", wallClock, nil},
		{"a date read in the session's zone", "'2024-01-01'::date", instant, nil},
		{"sum", "('a'::text || 'b'::text)", "text", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, isPlain := parseDefault(c.expression, c.typeName)
			if isPlain != (c.want != nil) || (isPlain && got != *c.want) {
				t.Errorf("got %+v, %v; want %+v", got, isPlain, c.want)
			}
		})
	}
}
