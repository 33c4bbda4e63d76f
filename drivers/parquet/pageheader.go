package parquet

import pq "github.com/apache/arrow-go/v18/parquet"

// The kinds of page that hold values.
const (
	dataPageV1     = 0
	dictionaryPage = 2
	dataPageV2     = 3
)

// pageHeader is the format's PageHeader, with the header of its kind of page.
type pageHeader struct {
	kind             int32
	size, storedSize int32
	hasChecksum      bool
	checksum         uint32
	// count includes NULLs and empty lists.
	count    int32
	encoding pq.Encoding

	// Only a v1 page has these.
	definitionEncoding, repetitionEncoding pq.Encoding

	// Only a v2 page has these. Its levels come first, and are never compressed.
	definitionBytes, repetitionBytes int32
	isUncompressed                   bool
}

// readPageHeader goes by the numbers that parquet.thrift gives the fields.
func readPageHeader(r *thriftReader) (h pageHeader) {
	for field := range r.fields() {
		switch field.id {
		case 1:
			h.kind = r.count(field)
		case 2:
			h.size = r.count(field)
		case 3:
			h.storedSize = r.count(field)
		case 4:
			h.hasChecksum, h.checksum = true, uint32(r.integer(field))
		case 5, 7:
			h.readV1(r)
		case 8:
			h.readV2(r)
		default:
			r.skip(field)
		}
	}
	return h
}

// readV1 also reads the header of a dictionary, which begins alike.
func (h *pageHeader) readV1(r *thriftReader) {
	for field := range r.fields() {
		switch {
		case field.id == 1:
			h.count = r.count(field)
		case field.id == 2:
			h.encoding = pq.Encoding(r.count(field))
		case field.id == 3 && h.kind == dataPageV1:
			h.definitionEncoding = pq.Encoding(r.count(field))
		case field.id == 4 && h.kind == dataPageV1:
			h.repetitionEncoding = pq.Encoding(r.count(field))
		default:
			r.skip(field)
		}
	}
}

func (h *pageHeader) readV2(r *thriftReader) {
	for field := range r.fields() {
		switch field.id {
		case 1:
			h.count = r.count(field)
		case 4:
			h.encoding = pq.Encoding(r.count(field))
		case 5:
			h.definitionBytes = r.count(field)
		case 6:
			h.repetitionBytes = r.count(field)
		case 7:
			h.isUncompressed = !r.truth()
		default:
			r.skip(field)
		}
	}
}

func (h *pageHeader) levelBytes() int64 { return int64(h.definitionBytes) + int64(h.repetitionBytes) }
