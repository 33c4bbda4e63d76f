package export

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// Finished is a complete export, as its own manifests describe it.
type Finished struct {
	Folder   Folder
	Manifest *Manifest
	Types    *TypeManifest
}

// Open reads the manifests of the export in a folder.
func Open(ctx context.Context, folder Folder) (*Finished, error) {
	manifest, err := readManifest(ctx, folder, manifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s, so it holds no finished export: run typejig export first", folder, manifestFile)
	}
	if err != nil {
		return nil, err
	}
	f := &Finished{Folder: folder, Manifest: manifest, Types: &TypeManifest{}}
	if err := readJSON(ctx, folder, typeManifestFile, f.Types); err != nil {
		return nil, err
	}
	for _, c := range f.Types.Columns {
		if err := c.Type.Validate(); err != nil {
			return nil, fmt.Errorf("%s/%s is damaged (column %q: %w): export again", folder, typeManifestFile, c.Name, err)
		}
	}
	if f.Types.Layout().Fingerprint() != manifest.SchemaFingerprint {
		return nil, fmt.Errorf("%s/%s does not match the manifest's schema_fingerprint: export again", folder, typeManifestFile)
	}
	return f, nil
}

// Verify checks that the data folder holds just the manifest's parts, unchanged.
func (f *Finished) Verify(ctx context.Context) error {
	if err := checkData(ctx, f.Folder, f.Manifest); err != nil {
		return err
	}
	var rows int64
	for _, part := range f.Manifest.Parts {
		if err := verifyPart(ctx, f.Folder, part.Path, part); err != nil {
			return err
		}
		rows += part.Rows
	}
	if rows != f.Manifest.Rows {
		return fmt.Errorf("%s/%s counts %d rows, but its parts add up to %d: export again", f.Folder, manifestFile, f.Manifest.Rows, rows)
	}
	return nil
}

func verifyPart(ctx context.Context, folder Folder, path string, part Part) error {
	file, err := folder.Open(ctx, path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	if err == nil && (size != part.Bytes || hex.EncodeToString(hash.Sum(nil)) != part.SHA256) {
		err = fmt.Errorf("%s/%s is damaged: its size or checksum is not the one recorded; export again", folder, path)
	}
	return err
}
