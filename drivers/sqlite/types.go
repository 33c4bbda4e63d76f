package sqlite

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
)

// undeclared is SQLite's own word, in a STRICT table, for a column that takes any value.
const undeclared = "any"

var typeArguments = regexp.MustCompile(` ?\( ?(\d+) ?(?:, ?(\d+) ?)?\)`)

// parseDeclaration ignores case and spacing, as SQLite does.
func parseDeclaration(declared string) dialect.Native {
	full := cmp.Or(strings.ToLower(strings.Join(strings.Fields(declared), " ")), undeclared)
	native := dialect.Native{Name: full, Full: full, Unsigned: strings.Contains(full, "unsigned")}
	if found := typeArguments.FindStringSubmatch(full); found != nil {
		native.Name = strings.Replace(full, found[0], "", 1)
		native.Full = strings.Replace(full, found[0], strings.ReplaceAll(found[0], " ", ""), 1)
		native.Precision, _ = strconv.Atoi(found[1]) // too many digits give the greatest number
		native.Scale, _ = strconv.Atoi(found[2])     // none gives 0
		native.Length = native.Precision
	}
	return native
}

// newColumn returns a nullable column of a declared type.
func (c conn) newColumn(name, declared string) (schema.Column, error) {
	column, err := dbfile.Canonical(c.dialect, parseDeclaration(declared))
	column.Name = name
	column.Nullable = true
	// SQLite stores a moment as the application wrote it. As text it is open to masks, and cannot lose an offset.
	if column.Type.Kind.IsTemporal() {
		column.Form = schema.TextForm
	}
	return column, err
}
