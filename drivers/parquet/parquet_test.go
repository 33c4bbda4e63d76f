package parquet

import (
	"reflect"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/compress"
)

func TestImportingLeavesArrowsCodecsAlone(t *testing.T) {
	codec, err := compress.GetCodec(compress.Codecs.Snappy)
	if owner := reflect.TypeOf(codec).PkgPath(); err != nil || !strings.Contains(owner, "arrow-go") {
		t.Errorf("the Snappy codec is that of %s: %v", owner, err)
	}
}
