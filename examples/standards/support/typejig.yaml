version: 1
profile_paths: [../profiles]
default_profiles: [house]
required_profiles: [pii]
sources:
  support: {url: data/users.jsonl}
exports:
  - source: support
    primary_key: [id]
    add:
      - {name: region, constant: eu, type: string(2)}
