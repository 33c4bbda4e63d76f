// Package profiles embeds the built-in profiles.
package profiles

import "embed"

// Files holds one YAML file for each profile.
//
//go:embed *.yaml
var Files embed.FS
