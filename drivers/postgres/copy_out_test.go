package postgres

import (
	"errors"
	"slices"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// The parts of a binary COPY of one text column.
const (
	copyHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	copyRow     = "\x00\x01" + "\x00\x00\x00\x02" + "ab"
	copyEmpty   = "\x00\x01" + "\x00\x00\x00\x00"
	copyNull    = "\x00\x01" + "\xff\xff\xff\xff"
	copyTrailer = "\xff\xff"
)

func decodeCopy(messages []string) (values []string, err error) {
	column := vector.New(schema.Type{Kind: schema.String})
	stream := &copyStream{decoders: []decoder{decodeBytes}, rows: &export.Rows{Columns: []*vector.Vector{column}}}
	for _, message := range messages {
		if _, err := stream.Write([]byte(message)); err != nil {
			return nil, err
		}
	}
	for row := range column.Len() {
		if column.Null[row] {
			values = append(values, "NULL")
		} else {
			values = append(values, string(column.At(row)))
		}
	}
	return values, nil
}

func TestCopyRows(t *testing.T) {
	for name, c := range map[string]struct{ messages, want []string }{
		"no rows":          {[]string{copyHeader + copyTrailer}, nil},
		"the header alone": {[]string{copyHeader, copyRow, copyTrailer}, []string{"ab"}},
		"empty and NULL":   {[]string{copyHeader + copyEmpty, copyNull, copyTrailer}, []string{"", "NULL"}},
	} {
		if got, err := decodeCopy(c.messages); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q and the error %v, want %q", name, got, err, c.want)
		}
	}
}

func TestMalformedCopyRows(t *testing.T) {
	for name, messages := range map[string][]string{
		"the text format":  {"a row of text that is longer than a header\n"},
		"a short header":   {copyHeader[:15]},
		"half a count":     {copyHeader, "\x00"},
		"too many columns": {copyHeader, "\x00\x02" + copyRow[2:] + copyRow[2:]},
		"half a length":    {copyHeader, copyRow[:4]},
		"half a value":     {copyHeader, copyRow[:7]},
		"two rows in one":  {copyHeader, copyRow + copyRow},
	} {
		if got, err := decodeCopy(messages); !errors.Is(err, errMalformedRow) {
			t.Errorf("%s: got %q and the error %v", name, got, err)
		}
	}
}
