package export

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"errors"

	"github.com/typejig/typejig/engine/convert"
)

// The bounds of chunks are values of their key. Where that is dropped or redacted, a checkpoint has them encrypted.

// sealedPlan starts the plan of such a checkpoint. So a release that would find no chunks in it does not resume.
const sealedPlan = "sealed:"

var errOtherKey = errors.New("its checkpoint was written under another redact_key; restore that, " +
	"or export without --resume")

// sealer encrypts with AES-256-GCM, under a key that is derived from the one for hashing.
type sealer struct{ cipher.AEAD }

func newSealer(key convert.Key) sealer {
	block, _ := aes.NewCipher(key.Derive("checkpoint")) // it has the 32 bytes that AES takes
	aead, _ := cipher.NewGCMWithRandomNonce(block)      // and this is AES
	return sealer{aead}
}

func (s sealer) seal(chunks []*chunk) ([]byte, error) {
	plain, err := json.Marshal(chunks)
	return s.Seal(nil, nil, plain, nil), err
}

func (s sealer) open(sealed []byte) (chunks []*chunk, err error) {
	plain, err := s.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, errOtherKey
	}
	err = json.Unmarshal(plain, &chunks)
	return chunks, err
}
