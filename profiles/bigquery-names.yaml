description: Characters that BigQuery forbids in names become _, and reserved prefixes get an x
rules:
  - name: reserved
    match: {when: 'upper(name) matches "^(_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER|_CHANGE_(TYPE|TIMESTAMP|SEQUENCE_NUMBER))"'}
    target: {rename: 'x{{ regexReplaceAll `[^\pL\pN_]` .Name "_" }}'}
  - name: characters
    match: {when: 'name matches "[!\"$()*,./;?@\\[\\\\\\]^`{}~\\x00-\\x1f]"'}
    target: {rename: '{{ regexReplaceAll `[^\pL\pN_]` .Name "_" }}', accept: [shadowed_rule]}
tests:
  - column: {name: geo.lat, type: float64}
    expect: {rename: geo_lat}
  - column: {name: _file_name, type: string}
    expect: {rename: x_file_name}
  - column: {name: Unit Cost, type: string}
    expect: {rename: Unit Cost}
