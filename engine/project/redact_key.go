package project

import (
	"errors"
	"fmt"

	"github.com/typejig/typejig/engine/convert"
)

const redactKeyVariable = "TYPEJIG_REDACT_KEY"

// redactKey returns the variable's key, or else the project file's. Its error says why there is none.
func (p *Project) redactKey() (convert.Key, error) {
	if key, _ := p.lookupEnv(redactKeyVariable); key != "" {
		return convert.Key(key), nil
	}
	written := p.file.RedactKey
	key, err := p.expandVariables(written.Value, nil)
	switch {
	case err != nil:
		return nil, fmt.Errorf("redact_key: %w", err)
	case key == "" && written.Value != "":
		return nil, errors.New("redact_key is empty")
	case key == "":
		return nil, errors.New("none is set")
	}
	return convert.Key(key), nil
}

// checkRedactKey fails an export that hashes, if there is no key or not the one that it was published with.
func (p *Project) checkRedactKey(r *resolved, found *findings) {
	hashed := r.result.Layout.FirstHashed()
	if hashed == nil {
		return
	}
	at := p.file.RedactKey.Position
	switch key, err := p.redactKey(); {
	case err != nil:
		found.fail(at, "redact_key", "redact: hash needs a key, and "+err.Error(),
			"set "+redactKeyVariable+", or redact_key: ${VARIABLE} in the project file")
	case key.Fingerprint() != hashed.Conversion.KeyFingerprint:
		const message = "the key is not the one that the export was published with, so every hash would change"
		found.fail(at, "redact_key", message, "restore the key, or publish again and reload the tables")
	}
}
