description: Text columns named *_at or *_ts become timestamps; other unsized text gets 2000 characters
rules:
  - name: timestamps
    match: {type: string, name: ["*_at", "*_ts"]}
    target: {type: timestamp, mask: "yyyy-MM-dd HH:mm:ss"}
  - name: unsized-text
    match: {type: string, length_absent: true}
    target: {length: 2000, accept: [shadowed_rule]}
tests:
  - column: {name: created_at, type: string}
    expect: {type: timestamp}
    values:
      - {in: "2024-02-29 13:05:00", out: "2024-02-29T13:05:00"}
      - {in: "2023-02-29 13:05:00", misfit: true}
  - column: {name: notes, type: string}
    expect: {type: string(2000)}
  - column: {name: code, type: string(8)}
    expect: {type: string(8)}
