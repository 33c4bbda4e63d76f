package convert

import (
	"errors"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

func TestCheckSettings(t *testing.T) {
	for _, c := range []struct {
		name string
		with settings
		kind schema.Kind
		want string
	}{
		{"nothing", plain, "", ""},
		{"named mask", masked("epoch_millis"), "", ""},
		{"number mask by its letters", masked("#,##0"), "", ""},
		{"date mask by its letters", masked("d.M.yyyy"), "", ""},
		{"bad date mask", masked("YYYY"), "", "bad_mask mask"},
		{"date mask for a number", masked("yyyy"), schema.Int32, "bad_mask mask"},
		{"number mask for a date", masked("#,##0"), schema.Date, "bad_mask mask"},
		{"symbols alike", settings{DecimalSymbol: ",", GroupingSymbol: ","}, "", "bad_setting decimal_symbol"},
		{"each fault once", settings{TimeZone: "Mars", Locale: "not one"}, "", "bad_zone time_zone, bad_locale locale"},
	} {
		t.Run(c.name, func(t *testing.T) {
			errs := CheckSettings(c.with, c.kind)
			var got []string
			for _, err := range errs {
				setting, _ := errors.AsType[*SettingError](err)
				got = append(got, setting.Code+" "+setting.Key)
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q (%v), want %q", got, errs, c.want)
			}
		})
	}
}

func TestNeeds(t *testing.T) {
	for _, c := range []struct {
		name, from, to, mask string
		zone, names          bool
	}{
		{name: "number", from: "string", to: "int8"},
		{name: "date to wall time", from: "date", to: "timestamp"},
		{name: "wall time to instant", from: "timestamp", to: "timestamptz", zone: true},
		{name: "instant to date", from: "timestamptz", to: "date", zone: true},
		{name: "epoch to instant", from: "int64", to: "timestamptz", mask: "epoch_seconds"},
		{name: "epoch to wall time", from: "int64", to: "timestamp", mask: "epoch_seconds", zone: true},
		{name: "mask with an offset", from: "string", to: "timestamptz", mask: "yyyy-MM-dd HHXXX"},
		{name: "mask without an offset", from: "string", to: "timestamptz", mask: "yyyy-MM-dd", zone: true},
		{name: "ISO text may lack an offset", from: "string", to: "timestamptz", mask: "iso8601", zone: true},
		{name: "names of months", from: "string", to: "date", mask: "MMM yyyy", names: true},
		{name: "a mask never reads a typed value", from: "timestamp", to: "date", mask: "MMM yyyy"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if zone, names := Needs(mapping(c.from, c.to, masked(c.mask))); zone != c.zone || names != c.names {
				t.Errorf("needs a zone: %t, and names: %t", zone, names)
			}
		})
	}
}

func TestNumberSymbols(t *testing.T) {
	if decimal, grouping, err := NumberSymbols("de"); decimal != "," || grouping != "." || err != nil {
		t.Errorf("got %q, %q, %v", decimal, grouping, err)
	}
	if _, _, err := NumberSymbols("not one"); err == nil {
		t.Error("an unknown locale has symbols")
	}
}

func TestReadForm(t *testing.T) {
	readAs := map[schema.Form]string{schema.JSONForm: "as_json($column)", schema.BinaryForm: "as_bytes($column)"}
	for to, want := range map[string]schema.Form{
		"json": schema.JSONForm, "list<int8>": schema.JSONForm, "binary": schema.BinaryForm, "string": schema.TypedForm,
	} {
		t.Run(to, func(t *testing.T) {
			m := mapping("string", to, plain)
			if got := ReadForm(m); got != schema.TypedForm {
				t.Errorf("a source with one form is read in the form %q", got)
			}
			m.Source.ReadAs = readAs
			if got := ReadForm(m); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
