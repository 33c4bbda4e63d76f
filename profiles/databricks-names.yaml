description: Characters that Delta forbids in names become _, and long names are cut
match_on: effective
include: [valid-names]
target_table: '{{ regexReplaceAll `[. /\x00-\x1f\x7f]|\$\{` .TargetTable "_" | shorten 255 }}'
rules:
  - name: names
    match: {when: 'name matches `[ ,;{}()=\n\t]` || len(name) > 255'}
    target: {rename: '{{ regexReplaceAll `[ ,;{}()=\n\t]` .Name "_" | shorten 255 }}', distinct: true}
tests:
  - column: {name: Unit Cost, type: int32}
    expect: {rename: Unit_Cost}
