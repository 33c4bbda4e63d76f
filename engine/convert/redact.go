package convert

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// hiddenValue stands for a value in a message, where that may not show it.
const hiddenValue = "the hidden value"

// Key is the secret under which values are hashed. It is never printed.
type Key []byte

// Format implements fmt.Formatter.
func (Key) Format(w fmt.State, _ rune) { _, _ = io.WriteString(w, "***") }

// MarshalText implements encoding.TextMarshaler.
func (Key) MarshalText() ([]byte, error) { return []byte("***"), nil }

// Fingerprint tells one key from another, and gives neither away. It is empty for no key.
func (k Key) Fingerprint() string {
	if len(k) == 0 {
		return ""
	}
	return hex.EncodeToString(k.Derive("fingerprint")[:8])
}

// Derive returns 32 bytes for a purpose other than hashing. They are no value's hash, since no text has the byte FF.
func (k Key) Derive(purpose string) []byte {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte("\xfftypejig " + purpose))
	return mac.Sum(nil)
}

// redactor returns the parser that stores what stands for a text.
func redactor(settings schema.Conversion, key Key) (parser, error) {
	switch {
	case settings.Redact == schema.Cover:
		return coverer(settings.KeepLast), nil
	case settings.Redact != schema.Hash:
		return nil, settingError("bad_setting", "redact", "unknown redact %q", settings.Redact)
	case len(key) == 0:
		return nil, settingError("redact_key", "redact", "redact: hash needs a key")
	case settings.KeyFingerprint != "" && settings.KeyFingerprint != key.Fingerprint():
		return nil, settingError("redact_key", "redact", "the key is not the one that the layout was made with")
	}
	return hasher(key), nil
}

func hasher(key Key) parser {
	mac := hmac.New(sha256.New, key)
	var sum []byte
	return func(text []byte, out *vector.Vector) *problem {
		mac.Reset()
		mac.Write(text)
		sum = mac.Sum(sum[:0])
		out.Bytes = hex.AppendEncode(out.Bytes, sum)
		out.EndBytes()
		return nil
	}
}

func coverer(keepLast int) parser {
	return func(text []byte, out *vector.Vector) *problem {
		covered := utf8.RuneCount(text)
		if covered > keepLast {
			covered -= max(keepLast, 0)
		}
		for range covered {
			out.Bytes = append(out.Bytes, '*')
		}
		out.AppendBytes(text[endOfCharacters(text, covered):])
		return nil
	}
}
