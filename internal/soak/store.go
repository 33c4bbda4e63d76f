//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gocloud.dev/blob"
	_ "gocloud.dev/blob/s3blob" // registers the scheme
)

// A store is what --out names: a folder on disk or in the bucket, with a folder for each export.
type store struct {
	name, out string
	// dir holds the exports, or for a bucket the copies that are being read.
	dir string
	// bucket is nil on disk.
	bucket *bucket
	prefix string
	// held has what each export held when a command last finished it.
	held map[dataset]contents
}

func newDiskStore(dir string) *store {
	return &store{name: "disk", out: dir, dir: dir, held: map[dataset]contents{}}
}

func newBucketStore(b *bucket, prefix, scratch string) *store {
	return &store{
		name:   "S3",
		out:    bucketURL(prefix, b.relay.address),
		dir:    filepath.Join(scratch, "fetched"),
		bucket: b,
		prefix: prefix,
		held:   map[dataset]contents{},
	}
}

// read returns the rows of data/*.parquet, whatever the manifest lists. An export with no manifest is absent.
func (s *store) read(cli *duckdbCLI, d dataset) (contents, error) {
	dir := filepath.Join(s.dir, d.name)
	if s.bucket != nil {
		if err := s.bucket.fetch(s.prefix+"/"+d.name+"/", dir); err != nil {
			return contents{}, fmt.Errorf("fetching %s from S3: %w", d.name, err)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "manifest.json")); errors.Is(err, fs.ErrNotExist) {
		return contents{}, nil
	}
	return cli.read(fmt.Sprintf("read_parquet('%s/data/*.parquet')", dir))
}

type bucket struct {
	blobs       *blob.Bucket
	relay       *relay
	secret      string
	environment []string
}

func bucketURL(prefix, host string) string {
	return "s3://" + path.Join("lake", prefix) + "?use_path_style=true&endpoint=http://" + host
}

func openBucket(t *traffic) (*bucket, error) {
	address, err := engineURL("TYPEJIG_TEST_S3")
	if err != nil {
		return nil, err
	}
	b := &bucket{}
	b.secret, _ = address.User.Password()
	// The credentials are static, so that the SDK looks for no others.
	b.environment = []string{
		"AWS_ACCESS_KEY_ID=" + address.User.Username(), "AWS_SECRET_ACCESS_KEY=" + b.secret, "AWS_SESSION_TOKEN=",
		"AWS_REGION=us-east-1", "AWS_EC2_METADATA_DISABLED=true", "AWS_PROFILE=",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
	for _, setting := range b.environment {
		name, value, _ := strings.Cut(setting, "=")
		if err := os.Setenv(name, value); err != nil {
			return nil, err
		}
	}
	if b.relay, err = startRelay(address.Host, t); err != nil {
		return nil, err
	}
	const quietly = "&response_checksum_validation=when_required" // or the SDK logs each reply that has none
	b.blobs, err = blob.OpenBucket(context.Background(), bucketURL("", address.Host)+quietly)
	return b, err
}

// fetch replaces dir with a copy of an export's manifest and parts.
func (b *bucket) fetch(prefix, dir string) error {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Join(dir, "data"), 0o700)); err != nil {
		return err
	}
	ctx := context.Background()
	objects := b.blobs.List(&blob.ListOptions{Prefix: prefix})
	for {
		object, err := objects.Next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(object.Key, prefix)
		isPart, _ := path.Match("data/*.parquet", name)
		if !isPart && name != "manifest.json" {
			continue
		}
		content, err := b.blobs.ReadAll(ctx, object.Key)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return err
		}
	}
}
