package parquet

import (
	"math"
	"time"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/typejig/typejig/engine/vector"
)

// The physical types' numbers in the format, whose own names arrow-go keeps internal.
const (
	physicalInt96 = 3
	physicalFixed = 7
)

// int96AsBytes relabels INT96 columns as the twelve bytes that they are stored as. pqarrow would
// read them as nanoseconds, which end in 2262, and Spark and Hive users write 9999-12-31.
func int96AsBytes(meta *metadata.FileMetaData) (err error) {
	found := false
	for _, element := range meta.FileMetaData.Schema {
		if element.Type != nil && *element.Type == physicalInt96 {
			*element.Type, element.TypeLength, found = physicalFixed, new(int32(pq.Int96SizeBytes)), true
		}
	}
	if !found {
		return nil
	}
	for _, group := range meta.RowGroups {
		for _, chunk := range group.Columns {
			if chunk.MetaData != nil && chunk.MetaData.Type == physicalInt96 {
				chunk.MetaData.Type = physicalFixed
			}
		}
	}
	root, err := pqschema.FromParquet(meta.FileMetaData.Schema)
	if err == nil {
		meta.Schema = pqschema.NewSchema(root.(*pqschema.GroupNode))
	}
	return err
}

func appendInt96(value []byte, out *vector.Vector) {
	switch moment := pq.Int96(value).ToTime(); {
	case moment.Nanosecond()%1000 != 0:
		out.AppendReject(moment.Format(time.RFC3339Nano), tooFine)
	case moment.Unix() >= math.MaxInt64/1_000_000:
		out.AppendReject(moment.Format(time.RFC3339Nano), outOfRange)
	default:
		out.AppendInt(moment.UnixMicro())
	}
}
