description: Apache Spark 4
proof: executed

# Spark replaces ${...} in a statement's text before it parses it.
identifiers:
  quote: "`"
  forbidden: '\$\{'
  forbidden_table: '\W'

literals:
  escapes: {"'": "\\'", "\\": "\\\\", "${": "$\\u007B", "\n": "\\n", "\r": "\\r", "\0": "\\0"}

table_options:
  using: the table's format (default parquet)
  partition_by: the partition columns
  properties: what TBLPROPERTIES holds

types:
  - {when: type == "bool", target_type: BOOLEAN}
  - {when: type == "int8", target_type: TINYINT}
  - {when: type == "int16", target_type: SMALLINT}
  - {when: type == "int32", target_type: INT}
  - {when: type == "int64", target_type: BIGINT}
  - {when: type == "uint64", target_type: "DECIMAL(20,0)"}
  - {when: type == "float32", target_type: FLOAT}
  - {when: type == "float64", target_type: DOUBLE}
  - when: type == "decimal" && precision <= 38
    target_type: DECIMAL({{ .Precision }},{{ .Scale }})
  - when: type == "decimal"
    status: fail
    note: "DECIMAL ends at 38 digits: set type: string, or attach the profile fit-spark"
  - {when: 'type in ["string", "enum"]', target_type: STRING}
  - {when: type == "interval", target_type: STRING, note: stored as ISO 8601 text}
  - {when: type == "json", target_type: STRING, note: stored as text; parse_json gives a VARIANT}
  - {when: type == "binary", target_type: BINARY}
  - {when: type == "date", target_type: DATE}
  - {when: type == "timestamp", target_type: TIMESTAMP_NTZ}
  - {when: type == "timestamptz", target_type: TIMESTAMP}
  - when: type == "time"
    target_type: STRING
    autoload_type: none
    file_type: BIGINT
    status: warn
    note: &refused Spark refuses the file unless it is given a schema, as the scripts do; the profile fit-spark avoids that
    cast_sql: >-
      {{ $c := .Column -}}
      CASE WHEN {{ $c }} IS NOT NULL THEN format_string('%02d:%02d:%02d.%06d',
      {{ $c }} DIV 3600000000, {{ $c }} DIV 60000000 % 60, {{ $c }} DIV 1000000 % 60, {{ $c }} % 1000000) END
  - when: type == "uuid"
    target_type: STRING
    autoload_type: none
    file_type: BINARY
    status: warn
    note: *refused
    cast_sql: regexp_replace(lower(hex({{ .Column }})), '^(.{8})(.{4})(.{4})(.{4})', '$1-$2-$3-$4-')
  - when: type == "list"
    target_type: ARRAY<{{ .Elem.TargetType }}>
    autoload_type: ARRAY<{{ .Elem.AutoloadType }}>
    file_type: ARRAY<{{ .Elem.FileType }}>
    cast_sql: '{{ if .MembersCast }}{{ $e := print "e" .Depth }}transform({{ .Column }}, {{ $e }} -> {{ .Elem.Cast $e }}){{ end }}'
  - when: type == "struct"
    target_type: "STRUCT<{{ range $i, $f := .Fields }}{{ if $i }}, {{ end }}{{ .Identifier }}: {{ .TargetType }}{{ end }}>"
    autoload_type: "STRUCT<{{ range $i, $f := .Fields }}{{ if $i }}, {{ end }}{{ .Identifier }}: {{ .AutoloadType }}{{ end }}>"
    file_type: "STRUCT<{{ range $i, $f := .Fields }}{{ if $i }}, {{ end }}{{ .Identifier }}: {{ .FileType }}{{ end }}>"
    cast_sql: >-
      {{ if .MembersCast }}CASE WHEN {{ .Column }} IS NOT NULL THEN named_struct(
      {{- range $i, $f := .Fields }}{{ if $i }}, {{ end }}{{ literal .Name }}, {{ .Cast (print $.Column "." .Column) }}{{ end -}}
      ) END{{ end }}

sql_types:
  - sql_name == "BIGINT" && type in ["int8", "int16", "int32"]
  - sql_name == "VARCHAR" && type in ["string", "enum"] && length > 0 && sql_size >= length
  - sql_name == "DECIMAL" && type == "decimal" && sql_scale >= scale && sql_size - sql_scale >= precision - scale

statements:
  ddl: |
    {{ template "schema" . -}}
    CREATE TABLE {{ if ne .IfExists "fail" }}IF NOT EXISTS {{ end }}{{ .Table }} (
    {{- range $i, $c := .Columns }}{{ if $i }},{{ end }}
      {{ .Identifier }} {{ .TargetType }}{{ if not .Nullable }} NOT NULL{{ end }}{{ with .Comment }} COMMENT {{ literal . }}{{ end }}
    {{- end }}{{ template "key" . }}
    )
    {{ template "storage" . }}
    {{- with .Options.partition_by }}
    PARTITIONED BY ({{ . }})
    {{- end }}
    {{- with .Comment }}
    COMMENT {{ literal . }}
    {{- end }}
    {{- with .Options.properties }}
    TBLPROPERTIES ({{ . }})
    {{- end }};

  load: |
    {{ template "ddl" . -}}
    CREATE OR REPLACE TEMPORARY VIEW typejig_files {{ template "files" . }};
    INSERT {{ if eq .IfExists "replace" }}OVERWRITE{{ else }}INTO{{ end }} TABLE {{ .Table }} ({{ .ColumnList }})
    SELECT{{ .SelectList }}
    FROM typejig_files;
    DROP VIEW typejig_files;

  view: |
    {{ template "schema" . }}{{ $files := .Sibling "_files" -}}
    CREATE TABLE IF NOT EXISTS {{ $files }} {{ template "files" . }};
    CREATE {{ if eq .IfExists "replace" }}OR REPLACE {{ end }}VIEW {{ .Table }} AS
    SELECT
    {{- range $i, $c := .Columns }}{{ if $i }},{{ end }}
      {{ .Select }} AS {{ .Identifier }}
    {{- end }}
    FROM {{ $files }};

  schema: |-
    {{ with .Schema }}CREATE SCHEMA IF NOT EXISTS {{ . }};
    {{ end }}
  key: "{{/* Spark's own catalog has no keys. */}}"
  storage: USING {{ default "parquet" .Options.using }}
  # Hadoop's name for S3 is s3a.
  files: |-
    {{ if ne .Format "parquet" }}{{ fail "Spark is loaded from Parquet: set file_format: parquet" }}{{ end -}}
    {{ if regexMatch `[*?{}\[\\]` .Folder }}{{ fail "Spark reads *, ?, [, { and \\ in a path as a pattern: choose another folder" }}{{ end -}}
    (
    {{- range $i, $c := .Columns }}{{ if $i }},{{ end }}
      {{ .Column }} {{ .FileType }}
    {{- end }}
    ) USING parquet OPTIONS (path = {{ literal (regexReplaceAll `^s3://` .Folder "s3a://") }})

  # For typejig diff.
  rename_table: |
    ALTER TABLE {{ .OldTable }} RENAME TO {{ .Table }};
  add_column: |
    ALTER TABLE {{ .Table }} ADD COLUMN {{ .New.Identifier }} {{ .New.TargetType }};{{ if .New.Comment }}
    {{ template "alter_comment" . }}{{ end }}
  drop_column: |
    {{ if eq (lower (default "parquet" .Options.using)) "parquet" }}{{ fail "a plain Parquet table can only gain columns" }}{{ end -}}
    ALTER TABLE {{ .Table }} DROP COLUMN {{ .Old.Identifier }};
  rename_column: |
    {{ if eq (lower (default "parquet" .Options.using)) "parquet" }}{{ fail "a plain Parquet table can only gain columns" }}{{ end -}}
    ALTER TABLE {{ .Table }} RENAME COLUMN {{ .Old.Identifier }} TO {{ .New.Identifier }};
  alter_type: |
    {{ if eq (lower (default "parquet" .Options.using)) "parquet" }}{{ fail "a plain Parquet table can only gain columns" }}{{ end -}}
    {{ if not .Widening }}{{ fail "it only widens types" }}{{ end -}}
    ALTER TABLE {{ .Table }} ALTER COLUMN {{ .New.Identifier }} TYPE {{ .New.TargetType }};
  alter_nullable: |
    {{ if eq (lower (default "parquet" .Options.using)) "parquet" }}{{ fail "a plain Parquet table can only gain columns" }}{{ end -}}
    ALTER TABLE {{ .Table }} ALTER COLUMN {{ .New.Identifier }} {{ if .New.Nullable }}DROP{{ else }}SET{{ end }} NOT NULL;
  alter_comment: |
    ALTER TABLE {{ .Table }} ALTER COLUMN {{ .New.Identifier }} COMMENT {{ literal .New.Comment }};
