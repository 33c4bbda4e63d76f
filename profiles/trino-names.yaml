description: What Trino's Hive and Iceberg catalogs forbid in names becomes _
match_on: effective
include: [valid-names]
target_table: '{{ .TargetTable | replace "$" "_" }}'
rules:
  - name: fields
    match: {when: 'depth > 0 && name != "[]" && name matches `[^\pL\pN_.$ ]`'}
    target: {rename: '{{ regexReplaceAll `[^\pL\pN_.$ ]|^[ $]| $` .Name "_" }}', distinct: true}
  - name: columns
    match: {when: 'lower(name) matches `,|^ | $|^\$(path|bucket|partition|file_size|file_modified_time)$`'}
    target: {rename: '{{ regexReplaceAll `,|^[ $]| $` .Name "_" }}', distinct: true, accept: [shadowed_rule]}
tests:
  - column: {name: "a,b", type: int32}
    expect: {rename: a_b}
