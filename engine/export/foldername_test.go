package export_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/export"
)

func TestFolderName(t *testing.T) {
	for name, c := range map[string]struct{ export, folder string }{
		"plain":               {"sales.Order_lines-2", "sales.Order_lines-2"},
		"other alphabets":     {"日本é", "日本é"},
		"the parent folder":   {"..", "~2E~2E"},
		"a hidden name":       {".staging", "~2Estaging"},
		"separators":          {`a/b\c`, "a~2Fb~5Cc"},
		"glob characters":     {"*?[", "~2A~3F~5B"},
		"escape characters":   {"~41%41", "~7E41~2541"},
		"a symbol of 3 bytes": {"€ +", "~E2~82~AC~20~2B"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := export.FolderName(c.export); got != c.folder {
				t.Errorf("the folder is %q, want %q", got, c.folder)
			}
			if got := export.NameOfFolder(c.folder); got != c.export {
				t.Errorf("the folder reads back as %q, want %q", got, c.export)
			}
		})
	}
}

func TestLongNamesGetDistinctFolders(t *testing.T) {
	for _, character := range []string{"a", "日", "/"} {
		start := strings.Repeat(character, 300)
		first, second := export.FolderName(start+"1"), export.FolderName(start+"2")
		if first == second || len(first) > 255 || !utf8.ValidString(first) {
			t.Errorf("the folders are %q and %q", first, second)
		}
	}
}
