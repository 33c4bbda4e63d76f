package calendar

import (
	"strings"
	"testing"
	"time"
)

func TestInstant(t *testing.T) {
	for _, c := range []struct {
		name, zone, wall, utc string
		exists                bool
	}{
		{"UTC by default", "", "2024-03-10 02:30:00", "2024-03-10 02:30:00", true},
		{"fixed offset", "+05:30", "2024-01-01 00:00:00", "2023-12-31 18:30:00", true},
		{"winter", "Europe/Berlin", "2024-01-15 12:00:00", "2024-01-15 11:00:00", true},
		{"summer", "Europe/Berlin", "2024-07-15 12:00:00", "2024-07-15 10:00:00", true},
		{"skipped hour", "America/New_York", "2024-03-10 02:30:00", "2024-03-10 07:00:00", false},
		{"just after the skip", "America/New_York", "2024-03-10 03:00:00", "2024-03-10 07:00:00", true},
		{"repeated hour takes the earlier", "America/New_York", "2024-11-03 01:30:00", "2024-11-03 05:30:00", true},
		{"skipped day", "Pacific/Apia", "2011-12-30 12:00:00", "2011-12-30 10:00:00", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			zone, err := LoadZone(c.zone)
			if err != nil {
				t.Fatal(err)
			}
			wall, _ := time.Parse(time.DateTime, c.wall)
			instant, exists := zone.Instant(wall.UnixMicro())
			if got := time.UnixMicro(instant).UTC().Format(time.DateTime); got != c.utc || exists != c.exists {
				t.Errorf("got %s, %t; want %s, %t", got, exists, c.utc, c.exists)
			}
		})
	}
}

func TestLoadZoneRefusesTheHostsZoneAndUnknownOnes(t *testing.T) {
	for _, name := range []string{"Local", "localtime", "Mars/Olympus", "+5", "+19:00"} {
		t.Run(name, func(t *testing.T) {
			if _, err := LoadZone(name); err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("got the error %v", err)
			}
		})
	}
}
