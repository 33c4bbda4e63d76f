description: Names lose their trailing spaces, characters that MySQL forbids in them become _, and long ones are cut
match_on: effective
include: [valid-names]
target_table: '{{ regexReplaceAll `[\x{10000}-\x{10FFFF}]| +$` .TargetTable "_" | shorten 64 }}'
rules:
  - name: characters
    match: {when: 'name matches ` $|[\x{10000}-\x{10FFFF}]`'}
    target: {rename: '{{ regexReplaceAll `^$|[\x{10000}-\x{10FFFF}]` (regexReplaceAll ` +$` .Name "") "_" | shorten 64 }}', distinct: true}
  - name: long-names
    match: {when: 'len(name) > 64'}
    target: {rename: '{{ .Name | shorten 63 }}', distinct: true, accept: [shadowed_rule]}
tests:
  - column: {name: "total ", type: int32}
    expect: {rename: total}
  - column: {name: "mood \U0001F600", type: int32}
    expect: {rename: mood _}
