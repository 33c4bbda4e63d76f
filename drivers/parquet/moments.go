package parquet

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	pq "github.com/apache/arrow-go/v18/parquet"

	"github.com/typejig/typejig/drivers/internal/infinity"
	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

const (
	microsPerDay = 86_400_000_000
	tooFine      = "is finer than a microsecond"
	outOfRange   = "is outside the range of timestamps"
)

var momentLayouts = map[schema.Kind]string{
	schema.Time:        "15:04:05.999999999",
	schema.Timestamp:   "2006-01-02T15:04:05.999999999",
	schema.TimestampTZ: time.RFC3339Nano,
}

// appendInterval knows Parquet's INTERVAL: months, days and milliseconds, each in four bytes.
func appendInterval(value []byte, out *vector.Vector) {
	months := binary.LittleEndian.Uint32(value)
	days := binary.LittleEndian.Uint32(value[4:])
	millis := binary.LittleEndian.Uint32(value[8:])
	out.Bytes = convert.AppendInterval(out.Bytes, int32(months), int32(days), int64(millis)*1000)
	out.EndBytes()
}

func appendDate(days int64, out *vector.Vector) {
	if !infinity.Reject(days, math.MaxInt32, out) {
		out.AppendInt(days)
	}
}

func appendMoment(count int64, unit arrow.TimeUnit, kind schema.Kind, out *vector.Vector) {
	micros := count
	switch {
	case infinity.Reject(count, math.MaxInt64, out):
		return
	case unit == arrow.Nanosecond && count%1000 != 0:
		out.AppendReject(time.Unix(0, count).UTC().Format(momentLayouts[kind]), tooFine)
		return
	case unit == arrow.Nanosecond:
		micros /= 1000
	case unit == arrow.Millisecond && (count > math.MaxInt64/1000 || count < math.MinInt64/1000):
		out.AppendReject(time.UnixMilli(count).UTC().Format(momentLayouts[kind]), outOfRange)
		return
	case unit == arrow.Millisecond:
		micros *= 1000
	}
	if kind == schema.Time && (micros < 0 || micros >= microsPerDay) {
		out.AppendReject(string(convert.AppendInterval(nil, 0, 0, micros)), "is not a time of day")
		return
	}
	out.AppendInt(micros)
}

// appendInt96 does not go through nanoseconds, which end in 2262: Spark and Hive users write 9999-12-31.
func appendInt96(value pq.Int96, out *vector.Vector) {
	switch moment := value.ToTime(); {
	case moment.Nanosecond()%1000 != 0:
		out.AppendReject(moment.Format(time.RFC3339Nano), tooFine)
	case moment.Unix() >= math.MaxInt64/1_000_000:
		out.AppendReject(moment.Format(time.RFC3339Nano), outOfRange)
	default:
		out.AppendInt(moment.UnixMicro())
	}
}
