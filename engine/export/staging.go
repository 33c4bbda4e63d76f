package export

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// A run writes everything under stagingFolder, so that the previous export
// stays whole meanwhile. Its pending manifest is the point of no return: once
// that exists, this run or the next promotes the files.
const (
	stagingFolder    = ".staging"
	pendingManifest  = stagingFolder + "/" + manifestFile
	previousManifest = stagingFolder + "/previous.json"
	// outdatedMark stands beside an export that a run has set out to replace.
	outdatedMark = ".outdated"
)

func staged(path string) string { return stagingFolder + "/" + path }

// MarkOutdated keeps a resumed run from taking the folder's present export for finished.
// A run of many exports marks them all first.
func MarkOutdated(ctx context.Context, folder Folder) error {
	if !exists(ctx, folder, manifestFile) || exists(ctx, folder, outdatedMark) {
		return nil
	}
	return writeFile(ctx, folder, outdatedMark, nil)
}

func exists(ctx context.Context, folder Folder, path string) bool {
	file, err := folder.Open(ctx, path)
	if err == nil {
		_ = file.Close()
	}
	return !errors.Is(err, fs.ErrNotExist)
}

// promote replaces the previous export with the pending one, if there is one.
// Each step can be repeated, so it also finishes a promotion that was cut short.
func promote(ctx context.Context, folder Folder) error {
	pending, err := readManifest(ctx, folder, pendingManifest)
	if err != nil {
		return ignoreAbsence(err)
	}
	if current, err := readManifest(ctx, folder, manifestFile); err == nil && current.ID == pending.ID {
		return folder.Remove(ctx, pendingManifest) // a bucket's move is a copy, and this one was cut short after it
	}
	if err := folder.Remove(ctx, checkpointFile); err != nil {
		return err
	}
	if err := ignoreAbsence(folder.Move(ctx, manifestFile, previousManifest)); err != nil {
		return err
	}
	for _, path := range pending.paths() {
		if err := ignoreAbsence(folder.Move(ctx, staged(path), path)); err != nil {
			return err
		}
	}
	if err := removePrevious(ctx, folder, pending); err != nil {
		return err
	}
	if err := checkData(ctx, folder, pending); err != nil {
		return errors.Join(err, folder.Remove(ctx, pendingManifest))
	}
	if err := folder.Remove(ctx, outdatedMark); err != nil {
		return err
	}
	return folder.Move(ctx, pendingManifest, manifestFile)
}

func removePrevious(ctx context.Context, folder Folder, pending *Manifest) error {
	previous, err := readManifest(ctx, folder, previousManifest)
	if err != nil {
		return ignoreAbsence(err)
	}
	kept := pending.paths()
	slices.Sort(kept)
	for _, path := range previous.paths() {
		if _, replaced := slices.BinarySearch(kept, path); !replaced {
			if err := folder.Remove(ctx, path); err != nil {
				return err
			}
		}
	}
	return folder.Remove(ctx, previousManifest)
}

func ignoreAbsence(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// clearStaging removes the checkpoint first, so that none outlives its parts.
func clearStaging(ctx context.Context, folder Folder, keep map[string]bool) error {
	paths, err := folder.List(ctx, stagingFolder)
	if i := slices.Index(paths, checkpointFile); i > 0 {
		paths[0], paths[i] = paths[i], paths[0]
	}
	for _, path := range paths {
		if !keep[path] {
			err = errors.Join(err, folder.Remove(ctx, path))
		}
	}
	return err
}

// refuseStrangers fails if the data folder holds a file that the current
// manifest does not record. A load would read it, and it is not ours to delete.
func refuseStrangers(ctx context.Context, folder Folder) error {
	current, err := readManifest(ctx, folder, manifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		current, err = &Manifest{}, nil
	}
	if err != nil {
		return err
	}
	_, err = missingParts(ctx, folder, current)
	return err
}

// checkData fails unless the data folder holds just the manifest's parts.
func checkData(ctx context.Context, folder Folder, m *Manifest) error {
	missing, err := missingParts(ctx, folder, m)
	if err == nil && len(missing) > 0 {
		err = fmt.Errorf("%s/%s is missing: export again", folder, missing[0])
	}
	return err
}

// missingParts returns the parts that are not there, and an error for any file that is no part.
func missingParts(ctx context.Context, folder Folder, m *Manifest) ([]string, error) {
	present, err := folder.List(ctx, DataFolder)
	if err != nil {
		return nil, err
	}
	unrecorded := make(map[string]bool, len(present))
	for _, path := range present {
		unrecorded[path] = true
	}
	var missing []string
	for _, part := range m.Parts {
		if !unrecorded[part.Path] {
			missing = append(missing, part.Path)
		}
		delete(unrecorded, part.Path)
	}
	if i := slices.IndexFunc(present, func(path string) bool { return unrecorded[path] }); i >= 0 {
		return nil, fmt.Errorf("%s/%s is in no manifest, and typejig deletes only files that it recorded: move it away", folder, present[i])
	}
	return missing, nil
}
