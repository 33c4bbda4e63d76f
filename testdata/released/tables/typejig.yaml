version: 1
out: exports
sources:
  shop: {url: "postgres://"} # the PG* variables say the rest, so that the URL is the same on every machine
exports:
  - source: shop
    table: "shop_*"
    mode: chunked
    chunk_rows: 2
    part_size: 1B
    columns:
      size: {type: int8, on_misfit: set_null, accept: [lossy, narrowing]}
