package project

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"
)

// shard is one of count shares of the exports. The zero value has them all.
type shard struct{ share, count uint64 }

// parseShard reads K/N. It takes share N for share 0, so that schedulers may count from either.
func parseShard(written string) (shard, error) {
	if written == "" {
		return shard{}, nil
	}
	k, n, _ := strings.Cut(written, "/")
	share, shareErr := strconv.ParseUint(k, 10, 31)
	count, countErr := strconv.ParseUint(n, 10, 31)
	if shareErr != nil || countErr != nil || count == 0 || share > count {
		return shard{}, usagef("--shard takes K/N, with K from 1 to N (or from 0 to N-1), not %q", written)
	}
	return shard{share: share % count, count: count}, nil
}

// has goes by a hash of the name, so that processes agree even if they list different tables.
func (s shard) has(name string) bool {
	hash := sha256.Sum256([]byte(strings.ToLower(name)))
	return s.count == 0 || binary.BigEndian.Uint64(hash[:])%s.count == s.share
}
