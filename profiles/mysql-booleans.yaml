description: MySQL's tinyint(1) becomes bool; values other than 0 and 1 fail the export
scope: {kinds: [mysql]}
rules:
  - name: tinyint-1
    match: {native: ["tinyint(1)", "tinyint(1) unsigned"]}
    target: {type: bool, accept: [bool_conversion]}
tests:
  - column: {name: is_gift, type: int8, native: tinyint(1)}
    expect: {type: bool}
    values:
      - {in: 1, out: true}
      - {in: 5, misfit: true}
  - column: {name: age, type: int8, native: tinyint}
    expect: {type: int8}
