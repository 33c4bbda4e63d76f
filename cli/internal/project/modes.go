package project

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

const (
	// longSnapshotRows is where one transaction takes minutes.
	longSnapshotRows = 50_000_000
	maxParallel      = 128
	// maxPartSize stays under the 5 GB that S3 can copy.
	maxPartSize = 4_000_000_000
)

func (e *Export) chooseMode() {
	o, source := e.options, e.Layout.Source
	if o.Where.Value != "" && !source.Kind.IsDatabase() {
		e.fail(o.At, "bad_setting", "where filters a table, not a file", "remove it")
	}
	switch mode := strings.ToLower(o.Mode); {
	case mode == "chunked" && (e.relation.Name == "" || e.relation.View) && len(source.UniqueKeys) == 0:
		e.fail(o.At, "no_chunk_key", "a file, a view or a query has no key to cut chunks by", "use mode: full, or a table with where")
	case mode == "chunked":
		key, err := export.ChooseKey(e.table, o.ChunkByKey)
		if err != nil {
			e.fail(o.At, "no_chunk_key", err.Error(), "")
		} else {
			e.Chunking = &export.Chunking{Key: key, Rows: o.ChunkRows}
		}
	case mode != "" && mode != "full":
		e.fail(o.At, "bad_setting", fmt.Sprintf("unknown mode %q", o.Mode), "write full or chunked")
	case mode == "" && (len(o.ChunkByKey) > 0 || o.ChunkRows > 0):
		e.fail(o.At, "bad_setting", "chunk_by_key and chunk_rows are for chunks", "set mode: chunked, or remove them")
	case source.Kind.IsDatabase() && source.EstimatedRows >= longSnapshotRows:
		e.Findings = append(e.Findings, schema.Finding{
			Severity: schema.Warning, Code: "long_transaction", Position: o.At, Fix: "if one snapshot is not needed, set mode: chunked",
			Message: fmt.Sprintf("mode: full reads about %s rows in one long transaction, which holds back vacuum (or MySQL's purge)", humanize.Comma(source.EstimatedRows)),
		})
	}
}

func (p *Project) chooseSizes(e *Export) {
	o := e.options
	e.Parallel = cmp.Or(o.Parallel, p.file.Parallel, 1)
	if e.Parallel < 0 || e.Parallel > maxParallel || o.ChunkRows < 0 {
		e.fail(o.At, "bad_setting", fmt.Sprintf("parallel is from 1 to %d, and chunk_rows at least 1", maxParallel), "")
		e.Parallel = 1
	}
	if valueOr(o.MinRows, 0) < 0 {
		e.fail(o.At, "bad_setting", "min_rows is negative", "write the fewest rows that the export should have")
	}
	if written := cmp.Or(o.PartSize, p.file.PartSize); written != "" {
		size, err := humanize.ParseBytes(written)
		e.PartSize = int64(size)
		if err != nil || size == 0 || size > maxPartSize {
			e.fail(o.At, "bad_setting", fmt.Sprintf("part_size %q is not a size of at most 4 GB", written), "write it as 256MB")
		}
	}
}

// shareWorkers divides each parallel among the exports that it was written for.
func (p *Project) shareWorkers(exports []*Export) {
	perEntry := map[*entry]int{}
	for _, e := range exports {
		perEntry[e.entry]++
	}
	for _, e := range exports {
		among := len(exports)
		own := slices.ContainsFunc(e.keys(), func(key string) bool { return e.entry.Tables[key].Parallel > 0 })
		if p.flags.Parallel == 0 && own {
			among = 1
		} else if p.flags.Parallel == 0 && e.entry.Options.Parallel > 0 {
			among = perEntry[e.entry]
		}
		e.Workers = max(1, e.Parallel/among)
	}
}

// shard is one of count shares of the exports. The zero value has them all.
type shard struct{ share, count uint64 }

// parseShard takes share N for share 0, so that schedulers may count from either.
func (p *Project) parseShard() error {
	if p.flags.Shard == "" {
		return nil
	}
	k, n, _ := strings.Cut(p.flags.Shard, "/")
	share, shareErr := strconv.ParseUint(k, 10, 31)
	count, countErr := strconv.ParseUint(n, 10, 31)
	if shareErr != nil || countErr != nil || count == 0 || share > count {
		return Usagef("--shard takes K/N, with K from 1 to N (or from 0 to N-1), not %q", p.flags.Shard)
	}
	p.shard = shard{share: share % count, count: count}
	return nil
}

// inShard goes by a hash of the name, so that processes agree even if they list different tables.
func (p *Project) inShard(name string) bool {
	hash := sha256.Sum256([]byte(strings.ToLower(name)))
	return p.shard.count == 0 || binary.BigEndian.Uint64(hash[:])%p.shard.count == p.shard.share
}
