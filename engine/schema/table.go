package schema

import "strings"

// SourceKind is the sort of system or file that a table comes from.
type SourceKind string

// Some kinds of source. A driver may bring another. MariaDB counts as MySQL.
const (
	PostgresSource SourceKind = "postgres"
	MySQLSource    SourceKind = "mysql"
	CSVSource      SourceKind = "csv"
	JSONSource     SourceKind = "json"
	ParquetSource  SourceKind = "parquet"
	XLSXSource     SourceKind = "xlsx"
)

// IsDatabase reports whether k is a database, on a server or in a file, rather than a format for rows.
func (k SourceKind) IsDatabase() bool {
	return k != "" && k != CSVSource && k != JSONSource && k != ParquetSource && k != XLSXSource
}

// Form is the shape in which a source holds or delivers a column's values.
type Form string

// The forms.
const (
	TypedForm  Form = ""       // values of the column's type
	TextForm   Form = "text"   // text as someone wrote it, such as a CSV cell
	JSONForm   Form = "json"   // the text of a JSON value, or a workbook's date or time as bare ISO 8601
	BinaryForm Form = "binary" // the bytes of a value whose type is the source's own
)

// Table describes a table, query or file as its source has it.
type Table struct {
	Kind       SourceKind
	Schema     string
	Name       string
	Comment    string
	Columns    []Column
	PrimaryKey []string
	// UniqueKeys are the columns of each unique index that can order the rows, the primary key first.
	UniqueKeys [][]string
	// Constraints are nil where the source does not give them.
	Constraints *Constraints
	// Delimiter is a CSV file's, and NullValues are what a file's reader takes for NULL in every column.
	Delimiter  string
	NullValues []string
	// EstimatedRows is 0 where the source does not know.
	EstimatedRows int64
	// Findings are what the driver noticed, such as a repeated header name.
	Findings []Finding
}

// Column is a column of a source.
type Column struct {
	Name     string
	Type     Type
	Nullable bool
	Comment  string
	Fidelity Fidelity
	// Native is the source's own name for the type, such as "numeric(18,2)".
	Native string
	// NativeBase is the type beneath Native, where that is a domain.
	NativeBase string
	// Form is how the source holds the values. The type of a column that is
	// not in TypedForm was inferred, and Spelling says how to parse it.
	Form     Form
	Spelling Conversion
	// Proven is set if the type was inferred from the very values that are to be read.
	Proven bool
	// Advice is a warning for as long as nothing sets the column's type.
	Advice *Finding
	// Origin has the keys that lead to the column in its file, where Name was made up from them.
	Origin []string
	// Keys are all those that the column's JSON values have, whether or not its type has a field for them.
	Keys []Key
	// Collation names the order of a database's text, where it has one.
	Collation string
	// NumberText is set for a string that holds the text of numbers which no decimal type is sure to hold.
	NumberText bool
	// NoRanges is set for an integer that the server does not compare as one, so that chunks cannot be cut by adding.
	NoRanges bool
	// ReadAs has, for each further form in which a database can deliver the values, the SQL that gives it.
	// In that SQL, $column stands for the column.
	ReadAs map[Form]string
}

// Key is a key of the JSON objects within a column.
type Key struct {
	// Path follows the column's own, as in "[].email".
	Path, Name string
	Kind       Kind
}

// Members returns the fields of a struct column, or the element of a list
// column (named "[]"), as columns of their own.
func (c Column) Members() []Column {
	fields := c.Type.Fields
	if c.Type.Elem != nil {
		fields = []Field{{Name: "[]", Type: *c.Type.Elem}}
	}
	members := make([]Column, len(fields))
	for i, f := range fields {
		members[i] = Column{Name: f.Name, Type: f.Type, Nullable: true, Form: c.Form, Fidelity: f.Type.Fidelity()}
		if c.Type.Kind == List {
			members[i].Fidelity = members[i].Fidelity.Worst(c.Fidelity)
		}
		members[i].Keys = keysWithin(c.Keys, MemberPath("", f.Name))
	}
	return members
}

func keysWithin(keys []Key, member string) (within []Key) {
	for _, key := range keys {
		rest, found := strings.CutPrefix(key.Path, member)
		if leadsDeeper := strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "[]"); found && leadsDeeper {
			within = append(within, Key{Path: rest, Name: key.Name, Kind: key.Kind})
		}
	}
	return within
}

// MemberOfJSON returns the source of a member that a declared type has and the source's type does not.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func MemberOfJSON(name string) Column {
	return Column{Name: name, Type: Type{Kind: JSON}, Nullable: true, Form: JSONForm}
}

// MemberPath returns the name by which overrides and findings know a member:
// "contacts[]" for a list's element, "contacts[].email" for a field.
func MemberPath(parent, member string) string {
	if member == "[]" {
		return parent + member
	}
	return parent + "." + member
}
