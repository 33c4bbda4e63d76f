description: What fit-spark does; characters that Delta forbids in names become _
include: [fit-spark]
rules:
  - name: names
    match: {name: '/[ ,;{}()=\n\t]/'}
    target: {rename: '{{ regexReplaceAll `[ ,;{}()=\n\t]` .Name "_" }}'}
tests:
  - column: {name: Unit Cost, type: uuid}
    expect: {rename: Unit_Cost, type: string(36)}
