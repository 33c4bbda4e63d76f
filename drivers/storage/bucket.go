package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"time"

	"gocloud.dev/blob"
	_ "gocloud.dev/blob/azureblob" // each of these registers its scheme
	_ "gocloud.dev/blob/gcsblob"
	_ "gocloud.dev/blob/s3blob"
	"gocloud.dev/gcerrors"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/serverurl"
)

// uploadBytes is held in memory for each part that is being written.
const uploadBytes = 8 << 20

// bucket is a root or a folder in object storage.
type bucket struct {
	blobs *blob.Bucket
	// name is the URL without its parameters, and prefix is empty or ends in a slash.
	name, prefix string
}

func openBucket(ctx context.Context, out string) (Root, error) {
	name := strings.TrimSuffix(serverurl.Redact(out), "/")
	u, err := url.Parse(out)
	if err != nil || !slices.Contains([]string{"s3", "gs", "azblob"}, u.Scheme) || u.Host == "" || u.User != nil {
		return nil, fmt.Errorf("cannot write to %s: out is a folder, or s3://, gs:// or azblob:// and a bucket, with credentials in the environment", name)
	}
	b := bucket{name: name, prefix: strings.TrimPrefix(strings.Trim(u.Path, "/")+"/", "/")}
	u.Path = ""
	if u.Scheme == "s3" && !u.Query().Has("response_checksum_validation") {
		// The SDK would log each reply that has no checksum. The manifest has its own.
		u.RawQuery = strings.TrimPrefix(u.RawQuery+"&response_checksum_validation=when_required", "&")
	}
	if b.blobs, err = blob.OpenBucket(ctx, u.String()); err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), u.String(), name))
	}
	return b, nil
}

func (b bucket) String() string { return b.name }

func (b bucket) Close() error { return b.blobs.Close() }

func (b bucket) Folder(name string) export.Folder {
	return bucket{b.blobs, b.name + "/" + name, b.prefix + name + "/"}
}

func (b bucket) Folders(ctx context.Context) (names []string, err error) {
	paths, err := b.list(ctx, "", "/")
	for _, path := range paths {
		if name, isFolder := strings.CutSuffix(path, "/"); isFolder && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names, err
}

func (b bucket) List(ctx context.Context, folder string) ([]string, error) {
	paths, err := b.list(ctx, folder+"/", "")
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/") }), err
}

func (b bucket) list(ctx context.Context, folder, delimiter string) (paths []string, err error) {
	objects := b.blobs.List(&blob.ListOptions{Prefix: b.prefix + folder, Delimiter: delimiter})
	for {
		object, err := objects.Next(ctx)
		if errors.Is(err, io.EOF) {
			return paths, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", b, err)
		}
		paths = append(paths, strings.TrimPrefix(object.Key, b.prefix))
	}
}

func (b bucket) ForceUnlock(ctx context.Context, name string) error {
	return b.Remove(ctx, name+"/"+lockFile)
}

func (b bucket) Lock(ctx context.Context) (func() error, error) {
	since := []byte(time.Now().UTC().Format(time.RFC3339))
	steady := context.WithoutCancel(ctx) // Ctrl-C must not leave a lock that nobody knows of
	err := b.blobs.WriteAll(steady, b.prefix+lockFile, since, &blob.WriterOptions{IfNotExist: true})
	if gcerrors.Code(err) == gcerrors.FailedPrecondition {
		since, _ = b.blobs.ReadAll(ctx, b.prefix+lockFile)
		return nil, fmt.Errorf("another typejig has been using %s since %.30s: wait for it to finish, or if it has crashed, give --force-unlock", b, since)
	}
	return func() error { return b.Remove(steady, lockFile) }, b.describe(lockFile, err)
}

func (b bucket) describe(path string, err error) error {
	if gcerrors.Code(err) == gcerrors.NotFound {
		err = fmt.Errorf("%w (%w)", fs.ErrNotExist, err)
	}
	if err != nil {
		err = fmt.Errorf("%s/%s: %w", b, path, err)
	}
	return err
}

func (b bucket) Create(ctx context.Context, path string) (io.WriteCloser, error) {
	return b.blobs.NewWriter(ctx, b.prefix+path, &blob.WriterOptions{BufferSize: uploadBytes, MaxConcurrency: 2, ContentType: "application/octet-stream"})
}

func (b bucket) Open(ctx context.Context, path string) (export.File, error) {
	reader, err := b.blobs.NewReader(ctx, b.prefix+path, nil)
	if err != nil {
		return nil, b.describe(path, err)
	}
	return object{reader, func(offset, size int64) (*blob.Reader, error) {
		return b.blobs.NewRangeReader(ctx, b.prefix+path, offset, size, nil)
	}}, nil
}

type object struct {
	*blob.Reader
	openRange func(offset, size int64) (*blob.Reader, error)
}

func (o object) ReadAt(buffer []byte, offset int64) (int, error) {
	reader, err := o.openRange(offset, int64(len(buffer)))
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	return io.ReadFull(reader, buffer)
}

// Move copies within the store, which replaces an object at once.
func (b bucket) Move(ctx context.Context, from, to string) error {
	// Not every store says "not found" of a copy's source.
	if _, err := b.blobs.Attributes(ctx, b.prefix+from); err != nil {
		return b.describe(from, err)
	}
	if err := b.blobs.Copy(ctx, b.prefix+to, b.prefix+from, nil); err != nil {
		return fmt.Errorf("%s/%s: %w", b, from, err)
	}
	return b.Remove(ctx, from)
}

func (b bucket) Remove(ctx context.Context, path string) error {
	return ignoreAbsence(b.describe(path, b.blobs.Delete(ctx, b.prefix+path)))
}

func (b bucket) download(ctx context.Context, to local) error {
	paths, err := b.list(ctx, "", "")
	if err != nil {
		return err
	}
	for _, path := range paths {
		if !fs.ValidPath(path) || strings.HasPrefix(path, ".") {
			continue
		}
		file, err := to.Create(ctx, path)
		if err != nil {
			return err
		}
		if err := errors.Join(b.blobs.Download(ctx, b.prefix+path, file, nil), file.Close()); err != nil {
			return b.describe(path, err)
		}
	}
	return nil
}
