description: Characters that BigQuery forbids in names become _, reserved prefixes get an x, and long names are cut
match_on: effective
include: [valid-names]
target_table: '{{ regexReplaceAll `[^\pL\pM\pN\p{Pc}\p{Pd}\p{Zs}]` .TargetTable "_" | shorten 256 }}'
rules:
  - name: forbidden
    match: {when: 'name matches `[^\pL\pM\pN\p{Pc}\p{Pd}\p{Zs}&%=+:''<>#|]` && name != "[]" || upper(name) matches "^(_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER|_CHANGE_(TYPE|TIMESTAMP|SEQUENCE_NUMBER))"'}
    target:
      distinct: true
      rename: >-
        {{ $name := regexReplaceAll `[^\pL\pN_]` .Name "_" -}}
        {{ regexReplaceAll `(?i)^(_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER|_CHANGE_(TYPE|TIMESTAMP|SEQUENCE_NUMBER))` $name "x$1" | shorten 300 }}
  - name: long-names
    match: {when: 'len(name) > 300'}
    target: {rename: '{{ .Name | shorten 300 }}', distinct: true, accept: [shadowed_rule]}
tests:
  - column: {name: price €, type: int32}
    expect: {rename: price__}
  - column: {name: geo.lat, type: int32}
    expect: {rename: geo_lat}
  - column: {name: _file_name, type: int32}
    expect: {rename: x_file_name}
  - column: {name: Unit Cost, type: int32}
    expect: {rename: Unit Cost}
