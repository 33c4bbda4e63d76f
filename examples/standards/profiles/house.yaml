description: Names and audit columns of every table
include: [snake-case]
target_schema: raw
target_table: "{{ .Source }}_{{ .Table | snakecase }}"
add:
  - {name: _loaded_at, value: run.started_at, comment: When the export's run started}
  - {name: _file, value: source.file, comment: The file that the row came from}
rules:
  - name: flags
    match: {type: bool}
    target: {type: string(1), true_values: [Y], false_values: [N]}
tests:
  - column: {name: IsActive, type: bool, connection: shop, table: UserRoles}
    expect: {rename: is_active, target_schema: raw, target_table: shop_user_roles, added: [_loaded_at, _file]}
    values:
      - {in: true, out: Y}
      - {in: false, out: N}
