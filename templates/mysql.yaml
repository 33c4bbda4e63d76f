description: MySQL 8.0 and later

identifiers:
  quote: "`"
  max_length: 64
  forbidden: ' $|[\x{10000}-\x{10FFFF}]'
  forbidden_table: ' $|[\x{10000}-\x{10FFFF}]'

literals:
  escapes: {"\\": "\\\\", "\0": "\\0"}

# name is information_schema's data_type. For bit, length counts the bits.
native:
  - {when: name == "tinyint" && !unsigned, type: int8, examples: [tinyint, tinyint(1)]}
  - when: name in ["tinyint", "year"] || (name == "smallint" && !unsigned)
    type: int16
    examples: [tinyint unsigned, smallint, year]
  - when: name in ["smallint", "mediumint"] || (name == "int" && !unsigned)
    type: int32
    examples: [smallint unsigned, mediumint, mediumint unsigned, int]
  - when: name == "int" || (name == "bigint" && !unsigned)
    type: int64
    examples: [int unsigned, bigint]
  - {when: name == "bigint", type: uint64, examples: [bigint unsigned]}
  - {when: name == "bit" && length == 1, type: bool, examples: [bit(1)]}
  - {when: name == "bit", type: uint64, examples: [bit(16)]}
  - {when: name == "float", type: float32, examples: [float]}
  - {when: name == "double", type: float64, examples: [double]}
  - when: name == "decimal" && precision > 0 && precision <= 76
    type: decimal({{ max .Precision .Scale }},{{ .Scale }})
    examples: ["decimal(18,2)", "decimal(65,30)"]
  - when: name in ["char", "varchar", "set"]
    type: string({{ .Length }})
    examples: [char(2), varchar(120), "set('a','b')"]
  - {when: name endsWith "text", type: string, examples: [text, longtext]}
  - {when: 'name in ["binary", "varbinary"]', type: "binary({{ .Length }})", examples: [binary(16), varbinary(200)]}
  - {when: name endsWith "blob", type: binary, examples: [blob, longblob]}
  - {when: name == "enum", type: enum, examples: ["enum('new','paid')"]}
  - {when: name == "date", type: date, examples: [date]}
  - {when: name == "time", type: time, examples: [time(6)]}
  - {when: name == "datetime", type: timestamp, examples: [datetime(6)]}
  - {when: name == "timestamp", type: timestamptz, examples: [timestamp(6)]}
  - {when: name == "json", type: json, examples: [json]}
  - when: name matches "^(multi)?(point|linestring|polygon)$|^geom"
    type: binary
    fidelity: lossy
    warning: geometry is exported as WKB, which keeps every coordinate but has no place for the SRID
    fix: "to keep that too, export a query that adds ST_SRID(column)"
    examples: [geometry, point]
  - {when: name == "vector", type: binary, fidelity: compatible}
  - {type: string, fidelity: logical_string}
