package calendar

import (
	"fmt"
	"time"
	_ "time/tzdata" // so that zones work on hosts that have none
)

// Zone moves between instants and wall clocks.
type Zone struct{ location *time.Location }

// LoadZone finds an IANA zone such as "Europe/Berlin", or a fixed offset such
// as "+05:30". The empty name is UTC.
func LoadZone(name string) (Zone, error) {
	if offset, rest, ok := cutOffset([]byte(name)); ok && len(rest) == 0 {
		return Zone{time.FixedZone(name, int(offset/Second))}, nil
	}
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" || name == "localtime" {
		const fix = "write an IANA name such as Europe/Berlin, UTC or an offset such as +05:30"
		return Zone{}, fmt.Errorf("unknown time zone %q: %s", name, fix)
	}
	return Zone{location}, nil
}

// OffsetAt returns the zone's offset at an instant, both in microseconds.
func (z Zone) OffsetAt(instant int64) int64 {
	if z.location == time.UTC {
		return 0
	}
	_, seconds := time.UnixMicro(instant).In(z.location).Zone()
	return int64(seconds) * Second
}

// Instant returns when the zone's clocks showed wall, taking the earlier of
// two. If they skipped it, it returns the moment of the skip and false.
func (z Zone) Instant(wall int64) (instant int64, exists bool) {
	before, after := z.OffsetAt(wall-Day), z.OffsetAt(wall+Day)
	for _, offset := range [...]int64{max(before, after), min(before, after)} {
		if z.OffsetAt(wall-offset) == offset {
			return wall - offset, true
		}
	}
	skip, _ := time.UnixMicro(wall - before).In(z.location).ZoneBounds()
	return skip.UnixMicro(), false
}
