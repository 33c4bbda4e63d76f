package files

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/drivers/files/internal/sniff"
	"github.com/typejig/typejig/drivers/files/internal/xlsx"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

const (
	maxDelimiterBytes = 16
	// maxFooterLines bounds the rows that are held back until it is known that they are not the last.
	maxFooterLines = 10_000
)

// options are a request's settings, checked and parsed.
type options struct {
	project.ReadOptions
	published *schema.Table
	// readsOnce is set if the rows are about to be read by published types.
	readsOnce bool

	written                      sniff.Written
	area                         xlsx.Range
	padsShortRows, setsRowsAside bool
}

func newOptions(request project.FileRequest) (o options, err error) {
	o = options{ReadOptions: request.ReadOptions, published: request.Published}
	if o.published != nil {
		o.NullValues, o.readsOnce = o.published.NullValues, request.WillRead
	}
	if _, isKnown := input.Formats[strings.ToLower(o.Format)]; o.Format != "" && !isKnown {
		return o, fmt.Errorf("format is csv, tsv, json, xlsx or parquet, not %q", o.Format)
	}
	if o.padsShortRows, err = isChosen("short_rows", o.ShortRows, "pad"); err != nil {
		return o, err
	}
	if o.setsRowsAside, err = isChosen("on_bad_row", o.OnBadRow, "quarantine"); err != nil {
		return o, err
	}
	if o.area, err = xlsx.ParseRange(o.Range); err != nil {
		return o, err
	}
	switch {
	case o.Skip != nil && *o.Skip < 0:
		return o, errors.New("skip counts lines, so it cannot be negative")
	case o.SkipFooter < 0 || o.SkipFooter > maxFooterLines:
		return o, fmt.Errorf("skip_footer counts lines, from 0 to %d", maxFooterLines)
	case !doublestar.ValidatePattern(o.Member):
		return o, fmt.Errorf("member is a glob such as *.csv, not %q", o.Member)
	}
	o.written, err = o.parseWritten()
	return o, err
}

// isChosen reads a setting that is fail, unless it is its one other choice.
func isChosen(key, value, choice string) (bool, error) {
	if value == "" || strings.EqualFold(value, "fail") || strings.EqualFold(value, choice) {
		return strings.EqualFold(value, choice), nil
	}
	return false, fmt.Errorf("%s is fail or %s, not %q", key, choice, value)
}

func (o options) parseWritten() (sniff.Written, error) {
	w := sniff.Written{Delimiter: strings.ReplaceAll(o.Delimiter, `\t`, "\t"), Comment: o.Comment, Skip: o.Skip}
	w.HasNoHeader = o.Header != nil && !*o.Header
	if strings.EqualFold(o.Delimiter, "tab") || (o.Delimiter == "" && strings.EqualFold(o.Format, "tsv")) {
		w.Delimiter = "\t"
	}
	if len(w.Delimiter) > maxDelimiterBytes || strings.ContainsAny(w.Delimiter, "\"\r\n") {
		return w, fmt.Errorf("delimiter is tab, or up to %d bytes with no quote or line ending, not %q",
			maxDelimiterBytes, o.Delimiter)
	}
	isOneOfItsOwn := func(text string) bool { return len(text) == 1 && !strings.Contains(w.Delimiter+"\r\n", text) }
	quote := `"`
	if o.Quote != nil {
		if quote = *o.Quote; quote != "" && !isOneOfItsOwn(quote) {
			return w, fmt.Errorf(`quote is one character other than the delimiter, or "" for none, not %q`, quote)
		}
		w.Quote = new((quote + "\x00")[0])
	}
	// A shell or YAML's single quotes may leave both backslashes. A quote that escapes itself is the default.
	if escape := strings.Replace(o.Escape, `\\`, `\`, 1); escape != "" && escape != quote {
		if !isOneOfItsOwn(escape) {
			return w, fmt.Errorf(`escape is one character other than the delimiter, such as '\', not %q`, o.Escape)
		}
		w.Escape = escape[0]
	}
	if strings.ContainsAny(o.Comment, "\r\n") {
		return w, fmt.Errorf("comment is what starts a line to leave out, such as '#', not %q", o.Comment)
	}
	return w, nil
}

// infers is false for published CSV and sheets too, whose cells are read by the published types.
func (o options) infers(kind schema.SourceKind) bool {
	isPublishedAsCells := o.published != nil && o.published.Kind == kind && kind != schema.JSONSource
	return (o.Infer == nil || *o.Infer) && !isPublishedAsCells
}

// unused warns of the settings that a kind of file has no use for.
func (o options) unused(in *input.Input) (findings []schema.Finding) {
	isCSV, isSheet := in.Kind == schema.CSVSource, in.Kind == schema.XLSXSource
	for _, setting := range []struct {
		key            string
		isSet, applies bool
	}{
		{"escape", o.Escape != "", isCSV},
		{"comment", o.Comment != "", isCSV},
		{"skip_footer", o.SkipFooter > 0, isCSV || isSheet},
		{"records", o.Records != "", in.Kind == schema.JSONSource},
		{"sheet", o.Sheet != "", isSheet},
		{"range", o.Range != "", isSheet},
	} {
		if setting.isSet && !setting.applies {
			message := fmt.Sprintf("read.%s does nothing for %s", setting.key, in.Kind)
			findings = append(findings, warning(in.Name, "unused_setting", message, "remove it"))
		}
	}
	return findings
}
