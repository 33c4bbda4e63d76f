description: Names lose their trailing spaces, and characters that MySQL forbids in them become _
rules:
  - name: characters
    match: {when: 'name matches ` $|[\x{10000}-\x{10FFFF}]`'}
    target: {rename: '{{ regexReplaceAll `[\x{10000}-\x{10FFFF}]` (regexReplaceAll ` +$` .Name "") "_" }}'}
tests:
  - column: {name: "total ", type: int32}
    expect: {rename: total}
  - column: {name: "mood \U0001F600", type: string}
    expect: {rename: mood _}
