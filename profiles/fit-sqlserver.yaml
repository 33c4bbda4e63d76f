description: Decimals that SQL Server cannot hold, and keys that it cannot index, become text; long names change
match_on: effective
include: [sqlserver-names, sqlserver-keys]
rules:
  - name: wide-decimals
    match: {type: decimal, when: "depth == 0 && precision > 38"}
    target: {type: string, accept: [key_type_change]}
  - name: long-keys
    match: {type: [string, enum, binary], when: primary_key && (length == 0 || length > 56), exceeds: sqlserver.key_bytes}
    target: {length: 56, accept: [key_type_change]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
