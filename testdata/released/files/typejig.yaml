version: 1
out: exports
default_profiles: [house]
required_profiles: [private]
targets:
  duckdb: {location: exports}
exports:
  - name: orders
    source: data/orders.csv
    columns:
      Order No: {rename: id, nullable: false}
      Reference: {type: uuid}
  - name: rates
    source: data/rates.csv
    file_format: csv
    target_table: vat_rates
  - name: events
    namespace: web
    source: data/events.jsonl
    compression: zstd
