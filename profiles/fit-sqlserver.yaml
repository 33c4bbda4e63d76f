description: Decimals that SQL Server cannot hold, and keys that it cannot index, become text; long names change
match_on: effective
include: [sqlserver-names]
rules:
  - name: wide-decimals
    match: {type: decimal, when: "precision > 38"}
    target: {type: string, accept: [key_type_change]}
  - name: keys
    match: {type: [json, list, struct, interval], when: primary_key}
    target: {type: string(0), accept: [key_type_change]}
  - name: binary-keys
    match: {type: binary, length_absent: true, when: primary_key}
    target: {length: 200}
  - name: long-keys
    match: {type: [string, enum, binary], when: primary_key && (length == 0 || length > 56), exceeds: sqlserver.key_bytes}
    target: {length: 56, accept: [key_type_change, shadowed_rule]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
