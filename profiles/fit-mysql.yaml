description: Decimals that MySQL cannot hold become text; text leaves a row that is too wide; names change
match_on: effective
include: [mysql-names]
rules:
  - name: wide-decimal-keys
    match: {type: decimal, when: "primary_key && (precision > 65 || scale > 30)"}
    target: {type: string(80), accept: [key_type_change]}
  - name: wide-decimals
    match: {type: decimal, when: "precision > 65 || scale > 30"}
    target: {type: string, accept: [shadowed_rule]}
  - name: long-text
    match: {type: [string, enum, binary], length_above: 255, when: "!primary_key", exceeds: mysql.row_bytes}
    target: {length: 0}
  - name: more-text
    match: {type: [string, enum, binary], length_above: 10, when: "!primary_key", exceeds: [mysql.row_bytes, mysql.page_bytes]}
    target: {length: 0, accept: [shadowed_rule]}
  - name: long-keys
    match: {type: [string, enum, binary], length_above: 255, when: primary_key, exceeds: mysql.key_bytes}
    target: {length: 128, accept: [key_type_change]}
  - name: more-keys
    match: {type: [string, enum, binary], when: primary_key && (length == 0 || length > 128), exceeds: mysql.key_bytes}
    target: {length: 128, accept: [key_type_change, shadowed_rule]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
  - column: {name: note, type: string(1000)}
    expect: {type: string(1000)}
