description: What Spark forbids in names becomes _
match_on: effective
include: [valid-names]
target_table: '{{ regexReplaceAll `\W` .TargetTable "_" }}'
rules:
  - name: variables
    match: {when: 'name contains "${"'}
    target: {rename: '{{ .Name | replace "${" "_" }}', distinct: true}
tests:
  - column: {name: "${a}", type: int32}
    expect: {rename: "_a}"}
