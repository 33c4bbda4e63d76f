package convert

import (
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

func TestTextToDatesAndTimes(t *testing.T) {
	in := func(locale, mask string) settings { return settings{Mask: mask, Locale: locale} }
	checkConversions(t, schema.TypedForm, []conversion{
		{"offset", "string", "timestamptz", masked("yyyy-MM-dd HH:mm:ss.SSS XXX"), results{
			"2024-02-29 13:05:00.250 +05:30": "2024-02-29T07:35:00.25Z",
			"2023-02-29 13:05:00.250 Z":      misfit,
			"2024-02-29":                     misfit,
		}},
		{"two-digit year", "string", "date", masked("dd MMM yy"), results{
			"05 Mar 68": "2068-03-05", "05 MAR 69": "1969-03-05",
		}},
		{"German", "string", "date", in("de", "EEEE, d. MMMM yyyy"), results{
			"Freitag, 1. März 2024": "2024-03-01", "Montag, 1. März 2024": misfit,
		}},
		{"French", "string", "date", in("fr", "d MMM yyyy"), results{
			"3 févr. 2024": "2024-02-03", "3 août 2024": "2024-08-03",
		}},
		{"Spanish", "string", "date", in("es", "d 'de' MMMM 'de' yyyy"), results{"3 de enero de 2024": "2024-01-03"}},
		{"Italian", "string", "date", in("it", "d MMMM yyyy"), results{"3 giugno 2024": "2024-06-03"}},
		{"Portuguese", "string", "date", in("pt-BR", "d MMMM yyyy"), results{"3 março 2024": "2024-03-03"}},
		{"Dutch", "string", "date", in("nl", "d MMM yyyy"), results{"3 mrt 2024": "2024-03-03"}},
		{"lenient", "string", "date", settings{Mask: "dd/MM/yyyy", Lenient: true}, results{
			" 1-2-2024 ": "2024-02-01", "30.2.2024": misfit, "112024": misfit,
		}},
		{"half days", "string", "time", masked("h:mm a"), results{
			"12:05 AM": "00:05:00", "1:05 pm": "13:05:00", "13:05 PM": misfit,
		}},
		{"ISO timestamp", "string", "timestamp", masked("iso8601"), results{
			"2024-01-02T03:04:05.0000001": misfit, "2024-01-02 03:04": "2024-01-02T03:04:00", "03:04": misfit,
		}},
		{"ISO time", "string", "time", masked("iso8601"), results{
			"03:04": "03:04:00", "03:04+01": misfit, "2024-01-02": misfit, "2024-01-02T03:04": misfit,
		}},
		{"nearest microsecond", "string", "timestamp", settings{Mask: "iso8601", OnMisfit: schema.Nearest}, results{
			"2023-12-31T23:59:59.9999995": "2024-01-01T00:00:00", "-infinity": "0001-01-01T00:00:00",
		}},
		{"no mask", "string", "timestamp", plain, results{"": "missing_mask"}},
		{"bad mask", "string", "date", masked("YYYY-mm-dd"), results{"": "bad_mask"}},
		{"mask without a date", "string", "date", masked("HH:mm"), results{"": "bad_mask"}},
		{"mask with a date", "string", "time", masked("yyyy HH:mm"), results{"": "bad_mask"}},
		{"bad locale", "string", "date", in("not one", "yyyy"), results{"": "bad_locale"}},
	})
}

func TestNumbersToDatesAndTimes(t *testing.T) {
	checkConversions(t, schema.TypedForm, []conversion{
		{"milliseconds", "int64", "timestamptz", masked("epoch_millis"), results{
			"-1": "1969-12-31T23:59:59.999Z", "9223372036854775807": misfit,
		}},
		{"seconds", "decimal(18,7)", "timestamptz", masked("epoch_seconds"), results{
			"86400.25": "1970-01-02T00:00:00.25Z", "0.0000001": misfit,
		}},
		{"digits", "int32", "date", masked("yyyyMMdd"), results{"20240229": "2024-02-29", "0": misfit}},
		{"no mask", "int64", "date", plain, results{"0": "missing_mask"}},
		{"an instant is no time", "int64", "time", masked("epoch_micros"), results{"0": "bad_mask"}},
	})
}

func TestBetweenDatesAndTimes(t *testing.T) {
	newYork, tokyo := settings{TimeZone: "America/New_York"}, settings{TimeZone: "Asia/Tokyo"}
	checkConversions(t, schema.TypedForm, []conversion{
		{"wall time to instant", "timestamp", "timestamptz", newYork, results{
			"2024-03-10T02:30:00": misfit, "2024-11-03T01:30:00": "2024-11-03T05:30:00Z",
		}},
		{"instant to wall time", "timestamptz", "timestamp", tokyo, results{
			"2024-01-01T20:00:00Z": "2024-01-02T05:00:00",
		}},
		{"date to instant", "date", "timestamptz", tokyo, results{"2024-01-02": "2024-01-01T15:00:00Z"}},
		{"only midnight is a date", "timestamp", "date", plain, results{
			"2024-01-01T00:00:00": "2024-01-01", "2024-01-01T00:00:01": misfit,
		}},
		{"nearest date", "date", "date", nearest, results{"0000-00-00": misfit, "infinity": "9999-12-31"}},
		{"zero date to NULL", "date", "date", setNull, results{"2023-07-00": null, "0001-01-01": "0001-01-01"}},
		{"zero date to text", "date", "string", plain, results{"0000-00-00": "0000-00-00"}},
		{"time never wraps", "time", "time", plain, results{"24:00:00": misfit, "-01:30:00": misfit}},
		{"elapsed time", "time", "interval", plain, results{"100:00:00": "PT100H", "-01:30:00": "PT-1H-30M"}},
		{"interval to time", "interval", "time", plain, results{"PT90M": "01:30:00", "P1D": misfit}},
		{"bad zone", "date", "timestamptz", settings{TimeZone: "Local"}, results{"": "bad_zone"}},
		{"no meaning", "uuid", "date", plain, results{"": "no_conversion"}},
	})
}

func TestAppendIntervalKeepsItsPartsApart(t *testing.T) {
	if got := string(AppendInterval(nil, 1, -2, 3)); got != "P1M-2DT0.000003S" {
		t.Errorf("got %s", got)
	}
}
