description: PostgreSQL 13 and later

identifiers:
  quote: '"'
  max_length: 63
  length_in_bytes: true

# name is the type's name in pg_type, beneath any domain; a type that is not
# built in has its schema too, as in public.citext. An array is a list of its element.
native:
  - {when: name == "bool", type: bool, examples: [boolean]}
  - {when: name == "int2", type: int16, examples: [smallint]}
  - {when: name == "int4", type: int32, examples: [integer, "integer[]"]}
  - {when: 'name in ["int8", "oid"]', type: int64, examples: [bigint, oid]}
  - {when: name == "float4", type: float32, examples: [real]}
  - {when: name == "float8", type: float64, examples: [double precision]}
  - when: name == "numeric" && precision > 0 && scale < 0 && precision - scale <= 76
    type: decimal({{ sub .Precision .Scale }},0)
    examples: ["numeric(4,-3)"]
  - when: name == "numeric" && precision > 0 && scale >= 0 && max(precision, scale) <= 76
    type: decimal({{ max .Precision .Scale }},{{ .Scale }})
    examples: ["numeric(18,2)", "numeric(60,10)", "numeric(2,5)"]
  - when: name == "numeric"
    type: string
    fidelity: logical_string
    warning: no decimal holds every value of this numeric, so it is exported as exact text
    fix: 'to size it, set a type such as "decimal(18,2)"; a value that does not fit then fails the export'
    examples: [numeric, "numeric(90,2)"]
  # The scale is that of the server's lc_monetary.
  - {when: name == "money", type: "decimal(19,{{ .Scale }})", examples: [money]}
  - when: name in ["text", "varchar", "bpchar", "name"]
    type: string({{ .Length }})
    examples: [text, varchar(120), char(2), name]
  - {when: name endsWith ".citext", type: string}
  - {when: name == "bytea", type: binary, examples: [bytea]}
  - {when: name == "date", type: date, examples: [date]}
  - {when: name == "time", type: time, examples: [time]}
  - {when: name == "timestamp", type: timestamp, examples: [timestamp]}
  - {when: name == "timestamptz", type: timestamptz, examples: [timestamptz]}
  - {when: name == "interval", type: interval, examples: [interval]}
  - {when: 'name in ["json", "jsonb"]', type: json, examples: [json, jsonb]}
  - {when: name == "uuid", type: uuid, examples: [uuid]}
  - {when: name == "enum", type: enum, examples: [size, "size[]"]}
  - type: string
    fidelity: logical_string
    examples: [timetz, inet, macaddr, bit(4), xml, tsvector, point, int4range]
