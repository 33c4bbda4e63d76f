// Package templates embeds the built-in dialect files.
package templates

import "embed"

// Files holds one YAML file for each dialect.
//
//go:embed *.yaml
var Files embed.FS
