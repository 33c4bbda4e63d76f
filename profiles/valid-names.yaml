description: An empty name, or a NUL in a name, becomes _, since no target takes either
match_on: effective
rules:
  - name: characters
    match: {when: 'name matches `^$|\x00`'}
    target: {rename: '{{ regexReplaceAll `^$|\x00` .Name "_" }}', distinct: true}
tests:
  - column: {name: "a\0b", type: int32}
    expect: {rename: a_b}
