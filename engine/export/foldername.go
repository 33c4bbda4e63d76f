package export

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// maxFolderName is well under the 255 bytes that file systems allow.
const maxFolderName = 200

// FolderName encodes an export's name as one path segment with no glob
// characters. It escapes with ~, because % means something in a URI.
func FolderName(name string) string {
	var encoded strings.Builder
	for i, r := range name {
		innerDot := r == '.' && i > 0 && i < len(name)-1
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' || innerDot {
			encoded.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&encoded, "~%02X", b)
		}
	}
	if encoded.Len() <= maxFolderName {
		return encoded.String()
	}
	hash := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s~~%x", strings.ToValidUTF8(encoded.String()[:maxFolderName-18], ""), hash[:8])
}

// NameOfFolder undoes FolderName, unless that had to cut the name.
func NameOfFolder(folder string) string {
	if name, err := url.PathUnescape(strings.ReplaceAll(folder, "~", "%")); err == nil {
		return name
	}
	return folder
}
