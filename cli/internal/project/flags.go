package project

import "fmt"

// Flags are the settings that the command line and TYPEJIG_* variables give.
// They outrank the project file. The tags are the flags' names.
type Flags struct {
	Config string `koanf:"config"`

	Source     string   `koanf:"source"`
	Tables     []string `koanf:"table"`
	Exclude    []string `koanf:"exclude"`
	Views      bool     `koanf:"views"`
	OmitSchema []string `koanf:"omit-schema"`
	Query      string   `koanf:"query"`
	Where      string   `koanf:"where"`
	Name       string   `koanf:"name"`

	Encoding    string `koanf:"encoding"`
	Locale      string `koanf:"locale"`
	InputFormat string `koanf:"input-format"`

	Profiles []string `koanf:"profile"`
	Columns  []string `koanf:"column"`

	Out         string   `koanf:"out"`
	Mode        string   `koanf:"mode"`
	ChunkByKey  []string `koanf:"chunk-by-key"`
	ChunkRows   int      `koanf:"chunk-rows"`
	Parallel    int      `koanf:"parallel"`
	PartSize    string   `koanf:"part-size"`
	Shard       string   `koanf:"shard"`
	FileFormat  string   `koanf:"file-format"`
	Compression string   `koanf:"compression"`

	Targets  []string `koanf:"target"`
	Location string   `koanf:"location"`
	Schema   string   `koanf:"schema"`
	IfExists string   `koanf:"if-exists"`

	MinRows      int    `koanf:"min-rows"`
	MaxShrink    string `koanf:"max-shrink"`
	StallTimeout string `koanf:"stall-timeout"`
}

// UsageError is a mistake in how a command was called, rather than in a file or in data.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }
