description: SQLite database files, as a source

# SQLite enforces neither a length nor a width, so no rule takes one from the declaration.
native:
  - {when: 'name in ["bool", "boolean"]', type: bool, examples: [BOOLEAN]}
  - when: name matches "\\bu?(tiny|small|medium|big)?int(eger)?[0-9]*\\b"
    type: int64
    examples: [INTEGER, TINYINT, UNSIGNED BIG INT]
  - {when: name matches "char|clob|text", type: string, examples: [TEXT, VARCHAR(20), CLOB]}
  - {when: name matches "blob|binary|bytea", type: binary, examples: [BLOB, VARBINARY(16)]}
  - {when: name matches "real|floa|doub", type: float64, examples: [REAL, FLOAT, DOUBLE PRECISION]}
  - when: name in ["decimal", "numeric"] && precision > 0 && max(precision, scale) <= 76
    type: decimal({{ max .Precision .Scale }},{{ .Scale }})
    examples: ["NUMERIC(10,2)", DECIMAL(5)]
  - when: name in ["decimal", "numeric"]
    type: string
    fidelity: logical_string
    warning: no decimal holds every value of this numeric, so it is exported as exact text
    fix: 'to size it, set a type such as "decimal(18,2)"; a value that does not fit then fails the export'
    examples: [NUMERIC]
  - {when: name == "date", type: date, examples: [DATE]}
  - {when: name == "time", type: time, examples: [TIME]}
  - when: name in ["datetime", "timestamp", "timestamp without time zone"]
    type: timestamp
    examples: [DATETIME, TIMESTAMP]
  - {when: 'name in ["timestamptz", "timestamp with time zone"]', type: timestamptz, examples: [TIMESTAMPTZ]}
  - {when: 'name in ["json", "jsonb"]', type: json, examples: [JSON]}
  - {when: name == "uuid", type: uuid, examples: [UUID]}
  - type: string
    fidelity: logical_string
    warning: no declared type says what this column holds, so each value is exported as its text
    fix: set a type, such as int64, float64 or binary; a value that does not fit then fails the export
    read_as: {json: $column, binary: $column}
    examples: [ANY, MONEY]
