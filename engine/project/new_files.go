package project

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/serverurl"
)

// following lets a resolution go by what the folders of incremental exports have had of their files.
type following struct {
	root export.Root
	// exports is set if a step is to be written. Otherwise all the files are read.
	exports, fullRefresh bool
}

// findNewFiles compares an export's files with its folder, once. It returns nil unless the export is incremental.
func (p *Project) findNewFiles(ctx context.Context, s *selected, by *following) (*export.NewFiles, error) {
	fromSettings := exportOptions{Mode: p.settings.Mode, PrimaryKey: p.settings.PrimaryKey}
	options := fromSettings.over(s.entry.optionsFor(s.keys(), s.entry.Options))
	if by == nil || s.newFiles != nil || !options.isIncremental() {
		return s.newFiles, nil
	}
	if slices.Contains(s.paths, "-") || p.drivers.Files.OpenStore == nil {
		return nil, errors.New("an incremental export needs files that it can know again: save the input to one")
	}
	folder := storedIn(by.root, s.name).folder
	if by.exports {
		if err := export.Recover(ctx, folder); err != nil {
			return nil, err
		}
	}
	files := make([]export.SourceFile, len(s.paths))
	for i, path := range s.paths {
		files[i] = export.SourceFile{Path: path, Name: serverurl.WithoutParameters(path), StoredName: p.portable(path)}
	}
	store := p.drivers.Files.OpenStore()
	p.closers = append(p.closers, store)
	choice := export.FileChoice{
		All: by.fullRefresh || !by.exports, IsKeyed: len(options.PrimaryKey) > 0,
		LaterWins: valueOr(options.LaterFileWins, false),
	}
	var err error
	s.newFiles, err = export.FindNewFiles(p.watched(ctx), folder, store, files, choice)
	return s.newFiles, err
}

// noRows reads a source that has no new file.
type noRows struct{}

func (noRows) Read(context.Context, export.Scan, *export.Rows) error { return nil }

// carryOver describes today's files as the earlier ones were, as far as that serves: with their columns, in their
// order, and in their types or wider ones.
func carryOver(earlier, today schema.Table, isEmpty func(schema.Column) bool) schema.Table {
	if earlier.Kind != today.Kind {
		return today
	}
	unmatched := slices.Clone(today.Columns)
	today.Columns = nil
	for _, was := range earlier.Columns {
		i := slices.IndexFunc(unmatched, func(now schema.Column) bool {
			return now.Name == was.Name || (today.Kind != schema.JSONSource && strings.EqualFold(now.Name, was.Name))
		})
		if i >= 0 {
			today.Columns = append(today.Columns, carryColumn(was, unmatched[i], isEmpty))
			unmatched = slices.Delete(unmatched, i, i+1)
			continue
		}
		was.Nullable = true
		today.Columns = append(today.Columns, was)
		today.Findings = append(today.Findings, schema.Finding{
			Severity: schema.Warning, Code: "missing_column", Column: was.Name,
			Message: "earlier files had it, and those that are read now do not, so it is NULL in their rows",
		})
	}
	today.Columns = append(today.Columns, unmatched...)
	return today
}

func carryColumn(was, now schema.Column, isEmpty func(schema.Column) bool) schema.Column {
	now.Name = was.Name
	was.Nullable = was.Nullable || now.Nullable
	now.Nullable = was.Nullable
	if isEmpty(was) && !isEmpty(now) { // it has been exported as text, which reads any value
		was.Native = string(was.Type.Kind)
	}
	known := catalog.Entry{Layout: schema.Layout{Source: schema.Table{Columns: []schema.Column{was}}}}
	column := known.KeepPublishedTypes(schema.Table{Columns: []schema.Column{now}}, isEmpty).Columns[0]
	column.Type = widened(was.Type, column.Type)
	return column
}

// commonPrecision is the most digits that every target's decimals have.
const commonPrecision = 38

// widened returns a type of today's sort that holds an earlier one too, or else today's.
func widened(was, now schema.Type) schema.Type {
	wider := was.Widen(now)
	isSameSort := (wider.Kind.IsNumber() && now.Kind.IsNumber()) || wider.Kind == now.Kind
	outgrowsTargets := wider.Precision > max(commonPrecision, was.Precision, now.Precision)
	if !isSameSort || outgrowsTargets || !wider.Holds(was) {
		return now
	}
	return wider
}

// widenNumbers lets each number that is inferred from today's files hold the type that it had earlier.
func widenNumbers(earlier, today schema.Table) schema.Table {
	today.Columns = slices.Clone(today.Columns)
	for i, now := range today.Columns {
		at := slices.IndexFunc(earlier.Columns, func(was schema.Column) bool { return was.Name == now.Name })
		if at >= 0 && now.Form != schema.TypedForm && now.Type.Kind.IsNumber() {
			today.Columns[i].Type = widened(earlier.Columns[at].Type, now.Type)
		}
	}
	return today
}

// resolveNewBases describes all the files of each export whose new ones cannot follow those of its folder.
func (run *exportRun) resolveNewBases(ctx context.Context, exports []*Export, wanted resolution) error {
	for i, e := range exports {
		why := run.whyAllFiles(ctx, e)
		if why == "" {
			continue
		}
		files := e.selected.newFiles
		files.ReadAll(why)
		wanted.names = []string{e.Name}
		again, err := run.resolveSelected(ctx, []*selected{e.selected}, wanted)
		if err != nil {
			return err
		}
		if exports[i] = again[0]; len(files.Gone()) > 0 {
			message := fmt.Sprintf("it needs a new base, as %s, and that would lack the rows "+
				"that were exported from %s",
				why, someOf(files.Gone()))
			again[0].Findings = append(again[0].Findings, failure(e.selected.entry.Options.At, "files_gone", message,
				"put the files back, or if the rows may go, export with --full-refresh"))
		}
	}
	return nil
}

// whyAllFiles says why an export that has only its new files needs a new base, if it does.
func (run *exportRun) whyAllFiles(ctx context.Context, e *Export) string {
	if files := e.selected.newFiles; files == nil || files.All || e.planned == nil {
		return ""
	}
	// A column that was published late is in files that have been read without it.
	for _, m := range e.Layout.SourceColumns() {
		isLacked := func(f schema.Finding) bool { return isError(f) && f.Column == m.Source.Name }
		isKnown := func(c schema.Column) bool { return c.Name == m.Source.Name }
		if slices.ContainsFunc(e.Findings, isLacked) &&
			!slices.ContainsFunc(e.selected.newFiles.Earlier().Columns, isKnown) {
			return fmt.Sprintf("the column %q is new", m.Name)
		}
	}
	if e.Failed() {
		return ""
	}
	job := run.baseJob(e.planned, storedIn(run.root, e.Name).folder)
	why, _ := job.WhyNewBase(ctx) // the export says what is wrong
	return why
}

// warnOfFiles names the files that an incremental export leaves out, repeats or has no longer.
func (run *exportRun) warnOfFiles(t *task) {
	files := t.selected.newFiles
	if files == nil {
		return
	}
	if copies := files.Copies(); len(copies) > 0 {
		run.warn(t.Name, "the content of %s has been exported under another name or on another day, "+
			"so it is left out", someOf(copies))
	}
	for _, file := range files.Renamed() {
		run.warn(t.Name, "%s starts with all that %s had, and so is taken to be that file, renamed and grown: "+
			"only its further lines are exported; if it is another file, put %[2]s back and export with --full-refresh",
			file.Name, file.Earlier)
	}
	if rewritten := files.Rewritten(); len(rewritten) > 0 && !files.All && !files.IsKeyed {
		run.warn(t.Name, "%s has been exported with another content, and is exported whole: "+
			"without a key, a row that both have comes twice", someOf(rewritten))
	}
	if gone := files.Gone(); len(gone) > 0 && files.All {
		run.warn(t.Name, "the new base lacks the rows that were exported from %s", someOf(gone))
	}
}
