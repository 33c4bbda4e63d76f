description: Keys of types that SQL Server cannot index get ones that it can
match_on: effective
rules:
  - name: keys
    match: {type: [json, list, struct, interval], when: primary_key}
    target: {type: string(0), accept: [key_type_change]}
  - name: binary-keys
    match: {type: binary, length_absent: true, when: primary_key}
    target: {length: 200}
