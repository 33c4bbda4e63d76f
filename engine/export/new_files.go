package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/typejig/typejig/engine/schema"
)

// FileStore tells what a source's files are, without parsing them. It is safe for concurrent use.
type FileStore interface {
	Stat(ctx context.Context, path string) (FileInfo, error)
	Open(ctx context.Context, path string) (io.ReadCloser, error)
	io.Closer
}

// FileInfo is what a store says of a file without reading it.
type FileInfo struct {
	Size int64 `json:"size"`
	// Stamp changes whenever the file is written.
	Stamp string `json:"stamp"`
}

// SourceFile is one of a source's files.
type SourceFile struct {
	// Path is as the store takes it, and Name as a Reader gives it to Rows.From.
	Path, Name string
	// StoredName is the same from every working folder, and has no secrets.
	StoredName string
}

// FileChoice says which files a run wants, and what their order means.
type FileChoice struct {
	// All asks for every content, as a base has. A memory that cannot be read is then no error.
	All bool
	// IsKeyed is set if a row takes the place of an earlier one of its key.
	// LaterWins has it do so also among the files of one run, in their order.
	IsKeyed, LaterWins bool
}

// NewFiles says which of a source's files a run is to read.
type NewFiles struct {
	FileChoice
	store FileStore
	// base is the chain's manifest as it was when the files were compared with it, or nil.
	base   *Manifest
	memory fileMemory
	found  []*foundFile
	// whyAll is the reason that ReadAll was given.
	whyAll string
}

// foundFile is a file as it is now.
type foundFile struct {
	SourceFile
	seenFile
	// place is its place among the source's files.
	place int
	// isNew is set if it has rows to export, and isRead if the run reads it.
	isNew, isRead bool
	// stretches are those that earlier runs have exported.
	stretches []stretch
	// starts are the exported contents that it starts with and may have grown from, the shortest first.
	starts []fileStartSum
	growth growth
	// lastLine is the greatest that the run has met.
	lastLine int64
	// wasUnfinished is of the content that it has grown from, and unfinished is what the run has met.
	wasUnfinished, unfinished unfinishedRow
}

// filesAtOnce is mostly for objects, where a look is a request.
const filesAtOnce = 16

// FindNewFiles compares a source's files with what a folder has exported. It reads only those whose size or stamp
// it does not know.
func FindNewFiles(
	ctx context.Context, folder Folder, store FileStore, files []SourceFile, choice FileChoice,
) (n *NewFiles, err error) {
	n = &NewFiles{FileChoice: choice, store: store}
	if n.base, n.memory, err = readFileMemory(ctx, folder); err != nil && (!n.All || !errors.Is(err, ErrUnreadable)) {
		return nil, err
	}
	for i, file := range files {
		n.found = append(n.found, &foundFile{SourceFile: file, place: i})
	}
	if err := n.each(ctx, n.stat); err != nil {
		return nil, err
	}
	missing := n.missing()
	sizes := make([]int64, len(missing))
	for i, sum := range missing {
		sizes[i] = n.memory.Contents[sum].Size
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	identify := func(ctx context.Context, f *foundFile) error { return n.identify(ctx, f, missing, sizes) }
	if err := n.each(ctx, identify); err != nil {
		return nil, err
	}
	n.matchGrown()
	n.All = n.All || n.base == nil
	n.choose()
	return n, nil
}

func (n *NewFiles) each(ctx context.Context, look func(context.Context, *foundFile) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	for _, f := range n.found {
		group.Go(func() error { return look(ctx, f) })
	}
	return group.Wait()
}

// stat gives a file its checksum if it is as it was.
func (n *NewFiles) stat(ctx context.Context, f *foundFile) (err error) {
	f.FileInfo, err = n.store.Stat(ctx, f.Path)
	if was := n.memory.Files[f.StoredName]; was.FileInfo == f.FileInfo {
		f.SHA256, f.stretches = was.SHA256, n.memory.Contents[was.SHA256].Stretches
	}
	return err
}

// missing returns, in order, the checksums of the exported contents with rows that no file is known to have.
func (n *NewFiles) missing() (sums []string) {
	isThere := map[string]bool{}
	for _, f := range n.found {
		isThere[f.SHA256], isThere[f.growth.from.sha256] = true, true
	}
	for sum, content := range n.memory.Contents {
		if !isThere[sum] && !content.HasGrown && content.Size > 0 {
			sums = append(sums, sum)
		}
	}
	slices.Sort(sums)
	return sums
}

// identify reads a file that has changed, for its checksum and for those of the missing contents that it starts with.
func (n *NewFiles) identify(ctx context.Context, f *foundFile, missing []string, sizes []int64) error {
	if f.SHA256 != "" {
		return nil
	}
	content, err := n.store.Open(ctx, f.Path)
	if err != nil {
		return err
	}
	defer content.Close()
	var starts []fileStartSum
	if f.SHA256, starts, err = checksum(content, sizes); err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	// Where the last version of a key wins, a file that is set back to an earlier content says something new.
	was, isKnownName := n.memory.Files[f.StoredName]
	isSetBack := n.IsKeyed && isKnownName && was.SHA256 != f.SHA256 && n.memory.Contents[f.SHA256].Name == f.StoredName
	if n.memory.has(f.SHA256) && !isSetBack {
		f.stretches = n.memory.Contents[f.SHA256].Stretches
		return nil
	}
	f.isNew = true
	for _, start := range starts {
		if _, isMissing := slices.BinarySearch(missing, start.sha256); isMissing {
			f.starts = append(f.starts, start)
		}
	}
	return nil
}

// choose has each content read once.
func (n *NewFiles) choose() {
	isChosen := map[string]bool{}
	for _, f := range n.found {
		if f.isRead = (n.All || f.isNew) && !isChosen[f.SHA256]; f.isRead {
			isChosen[f.SHA256] = true
		}
	}
}

// ReadAll has every content read, for a new base that has a reason.
func (n *NewFiles) ReadAll(why string) {
	n.All, n.whyAll = true, why
	n.choose()
}

// Paths returns those of the files to read.
func (n *NewFiles) Paths() (paths []string) {
	for _, f := range n.found {
		if f.isRead {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Copies names the files that are new under their names, and are not read because their content is not.
func (n *NewFiles) Copies() (names []string) {
	for _, f := range n.found {
		if !f.isRead && n.memory.Files[f.StoredName].SHA256 != f.SHA256 {
			names = append(names, f.Name)
		}
	}
	return names
}

// Rewritten names the files that have been exported with another content, and are now read whole.
func (n *NewFiles) Rewritten() (names []string) {
	for _, f := range n.found {
		if was := n.memory.Files[f.StoredName]; f.isRead && was.Size > 0 && f.isNew && !f.hasGrown() {
			names = append(names, f.Name)
		}
	}
	return names
}

// Gone names the files whose rows have been exported from a content that the source no longer has.
func (n *NewFiles) Gone() (names []string) {
	for _, sum := range n.missing() {
		if content := n.memory.Contents[sum]; content.hasRows() {
			names = append(names, content.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Earlier returns the source as the last run described it. It has no columns if there was none.
func (n *NewFiles) Earlier() schema.Table { return n.memory.table() }

// checkPlannedFor fails unless the files were chosen for the step that follows a chain, or for a base if that is nil.
func (n *NewFiles) checkPlannedFor(base *Manifest) error {
	isAsPlanned := n.All || (base != nil && n.base.ID == base.ID && n.base.Chain.Memory == base.Chain.Memory)
	if !isAsPlanned {
		return errors.New("another run has meanwhile exported some of its files: export again")
	}
	return nil
}

// checkUnchanged fails if a file may no longer be the one whose checksum is recorded.
func (n *NewFiles) checkUnchanged(ctx context.Context) error {
	return n.each(ctx, func(ctx context.Context, f *foundFile) error {
		if !f.isRead {
			return nil
		}
		now, err := n.store.Stat(ctx, f.Path)
		if err == nil && now != f.FileInfo {
			err = fmt.Errorf("%s changed while it was being read: run again once it is complete", f.Name)
		}
		return err
	})
}

// memoryAfter returns the chain's memory once the files have been read as a table.
func (n *NewFiles) memoryAfter(table schema.Table) ([]byte, error) {
	m := fileMemory{
		Version: formatVersion, Files: map[string]seenFile{}, Contents: map[string]seenContent{}, Runs: n.memory.Runs,
	}
	if !n.All {
		maps.Copy(m.Files, n.memory.Files)
		maps.Copy(m.Contents, n.memory.Contents)
	}
	for _, f := range n.found {
		if m.Files[f.StoredName] = f.seenFile; !f.isRead {
			continue
		}
		content := seenContent{Name: f.StoredName, Size: f.Size, Stretches: f.stretches, Unfinished: f.unfinished}
		if f.isNew {
			m.Runs = n.memory.Runs + 1
			content.Stretches = append(slices.Clone(f.stretches), stretch{Run: m.Runs, Through: f.lastLine})
		}
		if shorter, isKnown := m.Contents[f.growth.from.sha256]; isKnown {
			shorter.HasGrown = true
			m.Contents[f.growth.from.sha256] = shorter
		}
		m.Contents[f.SHA256] = content
	}
	m.setTable(table)
	return json.Marshal(m)
}
