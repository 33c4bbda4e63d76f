package duckdb

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/schema"
)

// Options overrule what is detected in a file. They are an export's read key.
type Options struct {
	Format        string   `yaml:"format"`
	Delimiter     string   `yaml:"delimiter"`
	Quote         *string  `yaml:"quote"`
	Header        *bool    `yaml:"header"`
	Skip          *int     `yaml:"skip"`
	NullValues    []string `yaml:"null_values"`
	KeepEmptyRows bool     `yaml:"keep_empty_rows"`
	Locale        string   `yaml:"locale"`
	Encoding      string   `yaml:"encoding"`
	Infer         *bool    `yaml:"infer"`
	Flatten       bool     `yaml:"flatten"`
}

// formats are the values of Format, and the extensions that stand for them.
var formats = map[string]schema.SourceKind{
	"csv": schema.CSVSource, "tsv": schema.CSVSource,
	"json": schema.JSONSource, "jsonl": schema.JSONSource, "ndjson": schema.JSONSource,
	"parquet": schema.ParquetSource,
}

func (o Options) validate() error {
	_, known := formats[strings.ToLower(o.Format)]
	switch {
	case o.Format != "" && !known:
		return fmt.Errorf("format is csv, tsv, json or parquet, not %q", o.Format)
	case o.Delimiter != "" && (o.delimiter() == 0 || strings.ContainsRune("\"\r\n", o.delimiter())):
		return fmt.Errorf("delimiter is one character, or tab, not %q", o.Delimiter)
	case o.Quote != nil && (len(*o.Quote) > 1 || (*o.Quote != "" && strings.Contains(o.Delimiter+"\r\n", *o.Quote))):
		return fmt.Errorf(`quote is one character other than the delimiter, or "" for none, not %q`, *o.Quote)
	case o.Skip != nil && *o.Skip < 0:
		return errors.New("skip counts lines, so it cannot be negative")
	}
	return nil
}

// delimiter returns 0 where it is to be detected.
func (o Options) delimiter() rune {
	namesTab := o.Delimiter == `\t` || strings.EqualFold(o.Delimiter, "tab")
	impliesTab := o.Delimiter == "" && strings.EqualFold(o.Format, "tsv")
	if namesTab || impliesTab {
		return '\t'
	}
	if r, size := utf8.DecodeRuneInString(o.Delimiter); size > 0 && size == len(o.Delimiter) {
		return r
	}
	return 0
}

func (o Options) infers() bool { return o.Infer == nil || *o.Infer }

func (o Options) meansNull(cell []byte) bool {
	for _, null := range o.NullValues {
		if string(cell) == null {
			return true
		}
	}
	return false
}
