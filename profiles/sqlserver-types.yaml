description: Decimals that SQL Server cannot hold, and keys that it cannot index, become text
match_on: effective
rules:
  - name: wide-decimals
    match: {type: decimal, when: "depth == 0 && precision > 38"}
    target: {type: string, accept: [key_type_change]}
  - name: keys
    match: {type: [json, list, struct, interval], when: primary_key}
    target: {type: string(0), accept: [key_type_change]}
  - name: binary-keys
    match: {type: binary, length_absent: true, when: primary_key}
    target: {length: 200}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
