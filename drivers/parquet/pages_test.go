package parquet_test

import (
	"bytes"
	"slices"
	"testing"
)

func TestChecksums(t *testing.T) {
	const summed = "write_page_checksum=True, write_statistics=False, "
	for name, options := range map[string]string{
		"a v1 page":            "compression='none', use_dictionary=False",
		"a v2 page":            "compression='none', use_dictionary=False, data_page_version='2.0'",
		"a dictionary":         "compression='none'",
		"a compressed v1 page": "compression='snappy', use_dictionary=False",
		"a compressed v2 page": "compression='snappy', use_dictionary=False, data_page_version='2.0'",
	} {
		t.Run(name, func(t *testing.T) {
			file := fromPyarrow(t, `{"n": [0x44434241, None]}`, summed+options)
			file.expect(t, "1145258561 null")
			flipped := file.replaced(t, "ABCD", "ABCE")
			flipped.expectFailure(t, `column "n": the Parquet file is damaged: a page's checksum`)
		})
	}
}

func TestPagesOfOnlyNulls(t *testing.T) {
	load(t, "testdata/all_null_v2_page.parquet").expect(t, "null")
	for _, options := range []string{"", "data_page_version='2.0'", "data_page_version='2.0', compression='gzip'"} {
		fromPyarrow(t, `{t: pa.nulls(1, t) for t in ("int32", "string", "bool")}`, options).expect(t, "null null null")
	}
}

func TestWhatIsUnsupportedIsNamed(t *testing.T) {
	file := load(t, "testdata/lz4_hadoop.parquet")
	for name, c := range map[string]struct{ old, replacement, want string }{
		"a codec":             {"n\x15\x0a", "n\x15\x06", "typejig cannot read the compression LZO: write the file"},
		"an encoding":         {"\x2c\x15\x02\x15\x00", "\x2c\x15\x02\x15\x54", "typejig cannot read the encoding 42"},
		"an encrypted footer": {"PAR1", "PARE", "typejig cannot read encrypted"},
	} {
		t.Run(name, func(t *testing.T) { file.replaced(t, c.old, c.replacement).expectFailure(t, c.want) })
	}
}

func TestLZ4(t *testing.T) {
	hadoop := load(t, "testdata/lz4_hadoop.parquet")
	hadoop.expect(t, "7")
	// Older C++ writers put a bare block under the same codec's number.
	raw := fromPyarrow(t, `{"n": [7, 8]}`, "compression='lz4'")
	raw.replaced(t, "n\x15\x0e", "n\x15\x0a").expect(t, "7 8")
}

// A file's rows may be anything after damage, but reading must end, and without a panic.
func TestDamageAnywhere(t *testing.T) {
	for _, name := range []string{"two_level_list", "lz4_hadoop", "all_null_v2_page"} {
		file := load(t, "testdata/"+name+".parquet")
		columns := file.columns(t)
		for place := range file {
			for _, flip := range []byte{0x01, 0x10, 0xff} {
				damaged := slices.Clone(file)
				damaged[place] ^= flip
				_, _ = damaged.spellAs(t, columns)
			}
		}
		if _, err := content(bytes.Repeat([]byte{0xff}, len(file))).spell(t); err == nil {
			t.Error("a file of nonsense was read")
		}
	}
}
