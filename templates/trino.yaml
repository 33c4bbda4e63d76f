description: Trino, into an Iceberg catalog through a Hive one
proof: parsed

identifiers:
  quote: '"'
  case: lower # it folds even quoted names

table_options:
  with: table properties, such as partitioning = ARRAY['day(created_at)']
  files_schema: the Hive catalog and schema for the table over the files (default hive.default)

# Autoload is the type in the Hive table, which has no TIME, UUID or zones.
types:
  - {when: type == "bool", target_type: BOOLEAN}
  - {when: type == "int8", target_type: INTEGER, autoload_type: TINYINT}
  - {when: type == "int16", target_type: INTEGER, autoload_type: SMALLINT}
  - {when: type == "int32", target_type: INTEGER}
  - {when: type == "int64", target_type: BIGINT}
  - when: type == "uint64"
    status: fail
    note: "Trino has no unsigned integers: set type: decimal(20,0), or attach the profile fit-trino"
  - {when: type == "float32", target_type: REAL}
  - {when: type == "float64", target_type: DOUBLE}
  - when: type == "decimal" && precision <= 38
    target_type: DECIMAL({{ .Precision }},{{ .Scale }})
  - when: type == "decimal"
    status: fail
    note: "DECIMAL ends at 38 digits: set type: string, or attach the profile fit-trino"
  - {when: 'type in ["string", "enum"]', target_type: VARCHAR}
  - {when: type == "interval", target_type: VARCHAR, note: stored as ISO 8601 text}
  - {when: type == "json", target_type: VARCHAR, note: "stored as text, because Iceberg has no JSON"}
  - {when: type == "binary", target_type: VARBINARY}
  - {when: type == "date", target_type: DATE}
  - when: type == "time"
    target_type: TIME(6)
    autoload_type: BIGINT
    status: warn
    note: arrives as microseconds
    cast_sql: >-
      {{ $c := .Column -}}
      CASE WHEN {{ $c }} IS NOT NULL THEN CAST(format('%02d:%02d:%02d.%06d',
      {{ $c }} / 3600000000, {{ $c }} / 60000000 % 60, {{ $c }} / 1000000 % 60, {{ $c }} % 1000000) AS TIME(6)) END
  - {when: type == "timestamp", target_type: TIMESTAMP(6)}
  - when: type == "timestamptz"
    target_type: TIMESTAMP(6) WITH TIME ZONE
    autoload_type: TIMESTAMP(6)
    status: warn
    note: arrives as the time in UTC, provided that the catalog has hive.parquet.time-zone=UTC
    cast_sql: with_timezone({{ .Column }}, 'UTC')
  - when: type == "uuid"
    target_type: UUID
    autoload_type: VARBINARY
    status: warn
    note: arrives as 16 bytes
    cast_sql: CAST({{ .Column }} AS UUID)
  - when: type == "list"
    target_type: ARRAY({{ .Elem.TargetType }})
    autoload_type: ARRAY({{ .Elem.AutoloadType }})
    cast_sql: '{{ if .MembersCast }}{{ $e := print "e" .Depth }}transform({{ .Column }}, {{ $e }} -> {{ .Elem.Cast $e }}){{ end }}'
  - when: type == "struct"
    target_type: ROW({{ range $i, $f := .Fields }}{{ if $i }}, {{ end }}{{ .Identifier }} {{ .TargetType }}{{ end }})
    autoload_type: ROW({{ range $i, $f := .Fields }}{{ if $i }}, {{ end }}{{ .Identifier }} {{ .AutoloadType }}{{ end }})
    cast_sql: >-
      {{ if .MembersCast }}CASE WHEN {{ .Column }} IS NOT NULL THEN CAST(ROW(
      {{- range $i, $f := .Fields }}{{ if $i }}, {{ end }}{{ .Cast (print $.Column "." .Column) }}{{ end -}}
      ) AS {{ .TargetType }}) END{{ end }}

sql_types:
  - sql_name == "BIGINT" && type in ["int8", "int16", "int32"]

statements:
  # Trino has no keys.
  ddl: |
    CREATE TABLE {{ if ne .IfExists "fail" }}IF NOT EXISTS {{ end }}{{ .Table }} (
    {{- range $i, $c := .Columns }}{{ if $i }},{{ end }}
      {{ .Identifier }} {{ .TargetType }}{{ if not .Nullable }} NOT NULL{{ end }}{{ with .Comment }} COMMENT {{ literal . }}{{ end }}
    {{- end }}
    )
    {{- with .Comment }}
    COMMENT {{ literal . }}
    {{- end }}
    {{- with .Options.with }}
    WITH ({{ . }})
    {{- end }};

  load: |
    {{ $files := print (default "hive.default" .Options.files_schema) "." (identifier (.SiblingName "_files")) -}}
    {{ template "ddl" . }}{{ template "files" . -}}
    {{ if eq .IfExists "replace" -}}
    -- No transaction spans these two statements: if the second fails, roll the table back to its last snapshot.
    DELETE FROM {{ .Table }};
    {{ end -}}
    INSERT INTO {{ .Table }} ({{ .ColumnList }})
    SELECT{{ .SelectList }}
    FROM {{ $files }};

  view: |
    {{ $files := print (default "hive.default" .Options.files_schema) "." (identifier (.SiblingName "_files")) -}}
    {{ template "files" . -}}
    CREATE {{ if eq .IfExists "replace" }}OR REPLACE {{ end }}VIEW {{ .Table }} AS
    SELECT
    {{- range $i, $c := .Columns }}{{ if $i }},{{ end }}
      CAST({{ .Select }} AS {{ .TargetType }}) AS {{ .Identifier }}
    {{- end }}
    FROM {{ $files }};

  files: |
    {{ if ne .Format "parquet" }}{{ fail "Trino is loaded from Parquet: set file_format: parquet" }}{{ end -}}
    {{ $schema := default "hive.default" .Options.files_schema }}{{ $files := print $schema "." (identifier (.SiblingName "_files")) -}}
    -- Without this, Hive rounds to milliseconds. A view's readers need it too, or hive.timestamp-precision in the catalog.
    SET SESSION {{ first (splitList "." $schema) }}.timestamp_precision = 'MICROSECONDS';
    DROP TABLE IF EXISTS {{ $files }};
    CREATE TABLE {{ $files }} (
    {{- range $i, $c := .Columns }}{{ if $i }},{{ end }}
      {{ .Column }} {{ .FileType }}
    {{- end }}
    ) WITH (external_location = {{ literal .Folder }}, format = 'PARQUET');

  # For typejig diff.
  rename_table: |
    ALTER TABLE {{ .OldTable }} RENAME TO {{ .Table }};
  add_column: |
    ALTER TABLE {{ .Table }} ADD COLUMN {{ .New.Identifier }} {{ .New.TargetType }};{{ if .New.Comment }}
    {{ template "alter_comment" . }}{{ end }}
  drop_column: |
    ALTER TABLE {{ .Table }} DROP COLUMN {{ .Old.Identifier }};
  rename_column: |
    ALTER TABLE {{ .Table }} RENAME COLUMN {{ .Old.Identifier }} TO {{ .New.Identifier }};
  alter_type: |
    {{ if not (and .Widening (or (eq .New.TargetType "BIGINT") (eq .Old.TargetType "REAL") (and (eq .New.Type "decimal") (eq .Old.Type "decimal") (eq .Old.Scale .New.Scale)))) }}{{ fail "Iceberg only widens INTEGER, REAL and a decimal's precision" }}{{ end -}}
    ALTER TABLE {{ .Table }} ALTER COLUMN {{ .New.Identifier }} SET DATA TYPE {{ .New.TargetType }};
  alter_nullable: |
    {{ if not .New.Nullable }}{{ fail "there is no SET NOT NULL" }}{{ end -}}
    ALTER TABLE {{ .Table }} ALTER COLUMN {{ .New.Identifier }} DROP NOT NULL;
  alter_comment: |
    COMMENT ON COLUMN {{ .Table }}.{{ .New.Identifier }} IS {{ literal .New.Comment }};
