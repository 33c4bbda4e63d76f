// Package help says what each key of a project or profile file means, for JSON Schemas and the editor.
// The text is the comment on the key's field, which this package's test copies into keys.json.
package help

import (
	_ "embed"
	"encoding/json"
	"reflect"
	"sync"
)

//go:embed keys.json
var keysFile []byte

// keys has the help by field, as in "profile.Target.Mask".
var keys = sync.OnceValue(func() (byField map[string]string) {
	_ = json.Unmarshal(keysFile, &byField) // the test has written it
	return byField
})

// Of returns the help for a field of a struct, or nothing.
func Of(owner reflect.Type, field string) string { return keys()[owner.String()+"."+field] }
