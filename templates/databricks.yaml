description: Databricks, with Delta tables
extends: spark
proof: parsed

# Delta takes these characters in a column's name only with column mapping.
identifiers:
  max_length: 255
  forbidden: '[ ,;{}()=\n\t]'
  forbidden_table: '[. /\x00-\x1f\x7f]|\$\{'

table_options:
  using: the table's format (default delta)
  cluster_by: the liquid clustering columns

types:
  - when: type in ["uuid", "time"]
    autoload_type: none
    status: fail
    note: "Databricks may refuse a file with Parquet's {{ upper .Type }}: set type: string, or attach the profile fit-databricks"
  - when: type == "decimal" && precision > 38
    status: fail
    note: "DECIMAL ends at 38 digits: set type: string, or attach the profile fit-databricks"

statements:
  key: |-
    {{ with .PrimaryKey }},
      PRIMARY KEY ({{ join ", " . }})
    {{- end }}
  storage: |-
    USING {{ default "delta" .Options.using }}
    {{- with .Options.cluster_by }}
    CLUSTER BY ({{ . }})
    {{- end }}
  view: |
    {{ template "schema" . -}}
    CREATE {{ if eq .IfExists "replace" }}OR REPLACE {{ end }}VIEW {{ .Table }} {{ template "files" . }};
  files: |-
    {{ if ne .Format "parquet" }}{{ fail "Databricks is loaded from Parquet: set file_format: parquet" }}{{ end -}}
    AS SELECT{{ .SelectList }}
    FROM read_files({{ literal .Glob }}, format => 'parquet')

  # For typejig diff.
  drop_column: |
    {{ template "column_mapping" . -}}
    ALTER TABLE {{ .Table }} DROP COLUMN {{ .Old.Identifier }};
  rename_column: |
    {{ template "column_mapping" . -}}
    ALTER TABLE {{ .Table }} RENAME COLUMN {{ .Old.Identifier }} TO {{ .New.Identifier }};
  alter_type: |
    {{ if not .Widening }}{{ fail "it only widens types" }}{{ end -}}
    ALTER TABLE {{ .Table }} SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true');
    ALTER TABLE {{ .Table }} ALTER COLUMN {{ .New.Identifier }} TYPE {{ .New.TargetType }};
  alter_nullable: |
    ALTER TABLE {{ .Table }} ALTER COLUMN {{ .New.Identifier }} {{ if .New.Nullable }}DROP{{ else }}SET{{ end }} NOT NULL;
  column_mapping: |
    ALTER TABLE {{ .Table }} SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
