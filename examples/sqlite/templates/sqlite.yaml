# A target that is not built in. From examples/sqlite:
#   typejig ddl --source ../retail/data/orders.csv --target sqlite
description: SQLite 3.37 and later, with STRICT tables

identifiers:
  quote: '"'
  forbidden_table: (?i)^sqlite_

limits: {columns: 2000}

types:
  - {when: 'type in ["bool", "int8", "int16", "int32", "int64"]', target_type: INTEGER}
  - {when: 'type in ["float32", "float64"]', target_type: REAL, holds: {not: [nan]}}
  - {when: type == "binary", target_type: BLOB}
  - when: type in ["decimal", "uint64"]
    target_type: TEXT
    status: warn
    note: "stored as text, because REAL would round it: to do arithmetic, set type: float64"
  - when: type in ["list", "struct"]
    status: fail
    note: "SQLite has no nested types: set type: json"
  - target_type: TEXT

statements:
  ddl: |
    CREATE TABLE {{ if ne .IfExists "fail" }}IF NOT EXISTS {{ end }}{{ .Table }} (
    {{- range $i, $c := .Columns }}{{ if $i }},{{ end }}
      {{ .Identifier }} {{ .TargetType }}{{ if not .Nullable }} NOT NULL{{ end }}
    {{- end }}
    {{- with .PrimaryKey }},
      PRIMARY KEY ({{ join ", " . }})
    {{- end }}
    ) STRICT;

  load: |
    -- SQLite reads no Parquet: fill the table with DuckDB's sqlite extension.
    {{ template "ddl" . }}
