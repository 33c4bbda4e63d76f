description: MariaDB 10.11 and later
extends: mysql
proof: executed

# A longtext column with a json_valid check, which is what JSON means here, has the name json.
native:
  - {when: name == "uuid", type: uuid, examples: [uuid]}
  - {when: 'name in ["inet4", "inet6"]', type: string, fidelity: logical_string, examples: [inet6]}

types:
  # JSON is text here, so it keeps every digit.
  - {when: depth > 0, target_type: JSON}
  - {when: type == "json" && !primary_key, target_type: JSON, row_bytes: 12, page_bytes: 41}
  - when: type == "decimal" && precision <= 65 && scale <= 38
    target_type: DECIMAL({{ .Precision }},{{ .Scale }})
    row_bytes: "{{ add 2 (div .Precision 2) }}"
  - when: type == "decimal"
    status: fail
    note: "decimals end at 65 digits, 38 of them after the point: set type: string, or attach the profile fit-mariadb"
  # uuid stays CHAR(36), because the type UUID refuses some values of versions above 7.

sql_types:
  - sql_name == "UUID" && type == "uuid"

statements:
  exact: utf8mb4_nopad_bin
  # MariaDB hashes a long key by itself.
  long_key: CONSTRAINT {{ .Constraint }} UNIQUE ({{ .OnList }})
