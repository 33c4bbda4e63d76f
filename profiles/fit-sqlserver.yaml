description: Types that SQL Server cannot hold or index become text; long keys and names are shortened
match_on: effective
include: [sqlserver-names, sqlserver-types]
rules:
  - name: long-keys
    match: {type: [string, enum, binary], when: primary_key && (length == 0 || length > 56), exceeds: sqlserver.key_bytes}
    target: {length: 56, accept: [key_type_change]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
