package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
)

// pgType is a row of pg_type.
type pgType struct {
	OID uint32
	// Name has its schema too unless the type is built in, and is "enum" or "composite" for any of those.
	Name string
	// Base, BaseTypmod and BaseName are set for a domain.
	Base       uint32
	BaseTypmod int32
	BaseName   string
	// Element is set for an array.
	Element      uint32
	LongestLabel int
}

// typeCatalog is what result metadata hides: domains, enums and arrays' elements.
type typeCatalog struct {
	byOID      map[uint32]pgType
	moneyScale int
}

// Arrays whose text has another delimiter than the comma (box) count as plain types.
const typesQuery = `
SELECT t.oid,
       CASE WHEN t.typtype = 'e' THEN 'enum' WHEN t.typtype = 'c' THEN 'composite'
            WHEN n.nspname = 'pg_catalog' THEN t.typname::text
            ELSE n.nspname || '.' || t.typname END,
       t.typbasetype, t.typtypmod,
       CASE WHEN t.typtype = 'd' THEN pg_catalog.format_type(t.typbasetype, t.typtypmod) ELSE '' END,
       coalesce(e.oid, 0),
       coalesce((SELECT max(length(enumlabel)) FROM pg_catalog.pg_enum WHERE t.typtype = 'e' AND enumtypid = t.oid), 0)
FROM pg_catalog.pg_type t
JOIN pg_catalog.pg_namespace n ON n.oid = t.typnamespace
LEFT JOIN pg_catalog.pg_type e ON e.oid = t.typelem AND e.typarray = t.oid AND e.typdelim = ','`

// typeCatalog reads the catalog on first use.
func (db *database) typeCatalog(ctx context.Context, tx pgx.Tx) (*typeCatalog, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.types != nil {
		return db.types, nil
	}
	types, err := queryAll[pgType](ctx, tx, typesQuery)
	if err != nil {
		return nil, err
	}
	catalog := &typeCatalog{byOID: make(map[uint32]pgType, len(types))}
	for _, t := range types {
		catalog.byOID[t.OID] = t
	}
	if err := tx.QueryRow(ctx, `SELECT pg_catalog.scale(0::money::numeric)`).Scan(&catalog.moneyScale); err != nil {
		return nil, err
	}
	db.types = catalog
	return catalog, nil
}

func (db *database) forgetTypes() {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.types = nil
}

func queryAll[Row any](ctx context.Context, tx pgx.Tx, query string, args ...any) ([]Row, error) {
	rows, err := tx.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Row])
}

// typeRef is a type as a column has it.
type typeRef struct {
	oid    uint32
	typmod int32
	// name is what format_type gives.
	name string
}

// beneathDomains follows a domain to its base type.
func (c *typeCatalog) beneathDomains(ref typeRef) (pgType, typeRef) {
	t := c.byOID[ref.oid]
	for t.Base != 0 {
		ref = typeRef{oid: t.Base, typmod: t.BaseTypmod, name: t.BaseName}
		t = c.byOID[t.Base]
	}
	return t, ref
}

// column maps a type by the template's native rules.
func (c *typeCatalog) column(d *dialect.Dialect, declared typeRef) (schema.Column, error) {
	t, base := c.beneathDomains(declared)
	isArray, baseName := t.Element != 0, base.name
	if isArray {
		t, base = c.beneathDomains(typeRef{oid: t.Element, typmod: base.typmod})
		if base.name != "" {
			baseName = base.name + "[]"
		}
	}
	column, err := d.Canonical(c.native(t, base.typmod, declared.name))
	column.NumberText = t.Name == "numeric" && column.Type.Kind == schema.String && !isArray
	if isArray {
		if column.Type.Kind == schema.Enum {
			column.Type.Length = 0 // a nested type's spelling could not keep it
		}
		column.Type, column.ReadAs = schema.ListOf(column.Type), nil
		if column.Advice != nil {
			column.Advice.Fix += ` (for an array, "list<...>")`
		}
	}
	if baseName != declared.name {
		column.NativeBase = baseName
	}
	return column, err
}

// typmodHeader is added to the sizes in a type modifier.
const typmodHeader = 4

func (c *typeCatalog) native(t pgType, typmod int32, full string) dialect.Native {
	native := dialect.Native{Name: t.Name, Full: full, Length: t.LongestLabel}
	size := int(typmod) - typmodHeader
	switch {
	case t.Name == "money":
		native.Scale = c.moneyScale
	case size < 0:
	case t.Name == "varchar" || t.Name == "bpchar":
		native.Length = size
	case t.Name == "numeric":
		native.Precision, native.Scale = size>>16, (size&0x7ff^0x400)-0x400 // the scale is 11 signed bits
	}
	return native
}
