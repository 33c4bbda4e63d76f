package project

import (
	"cmp"

	"github.com/typejig/typejig/internal/yamlfile"
)

// The comment on each key below is its help in text editors.

// ReadOptions overrule what is detected in a file. They are an entry's read key.
type ReadOptions struct {
	// csv, tsv, json, xlsx or parquet.
	Format string `yaml:"format"`
	// The characters between cells, or tab.
	Delimiter string `yaml:"delimiter"`
	// The character around cells, or "" for none.
	Quote *string `yaml:"quote"`
	// The character that escapes the next, as the backslash does in a database's dump.
	Escape string `yaml:"escape"`
	// What starts a line to leave out, such as #.
	Comment string `yaml:"comment"`
	// Whether the first row has the columns' names.
	Header *bool `yaml:"header"`
	// How many lines to leave out at the top.
	Skip *int `yaml:"skip"`
	// How many lines to leave out at the end.
	SkipFooter int `yaml:"skip_footer"`
	// fail (the default), or pad to make the missing last cells of a row NULL.
	ShortRows string `yaml:"short_rows"`
	// fail (the default), or quarantine to set aside a row that cannot be parsed.
	OnBadRow string `yaml:"on_bad_row"`
	// Text that means NULL.
	NullValues []string `yaml:"null_values"`
	// Keep the rows whose cells are all empty.
	KeepEmptyRows bool `yaml:"keep_empty_rows"`
	// The language of numbers and month names, such as en-US or de.
	Locale string `yaml:"locale"`
	// The text's encoding, such as windows-1252. By default UTF-8.
	Encoding string `yaml:"encoding"`
	// Whether to infer types. If not, every column is text.
	Infer *bool `yaml:"infer"`
	// Make columns of the fields of nested JSON objects.
	Flatten bool `yaml:"flatten"`
	// The keys that lead to the array of rows in a JSON document, such as data.items.
	Records string `yaml:"records"`
	// A workbook's sheet, by name. By default the first.
	Sheet string `yaml:"sheet"`
	// The cells of the sheet to read, such as B2:F100.
	Range string `yaml:"range"`
	// A glob of the files to read in a zip archive. By default all of them.
	Member string `yaml:"member"`
}

// readOptions lays the settings over an entry's.
func (s Settings) readOptions(o ReadOptions) (ReadOptions, error) {
	o.Encoding = cmp.Or(s.Encoding, o.Encoding)
	o.Format = cmp.Or(s.InputFormat, o.Format)
	o.Locale = cmp.Or(s.Locale, o.Locale)
	if err := yamlfile.Assign("--read", s.Read, &o); err != nil {
		return o, UsageError{Err: err}
	}
	return o, nil
}

// readOptionsOf returns how an entry's source is to be read.
func (p *Project) readOptionsOf(e *entry) ReadOptions {
	options, _ := p.settings.readOptions(e.Read) // Open has seen that they parse
	return options
}
