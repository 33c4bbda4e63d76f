description: MariaDB 10.11 and later
extends: mysql

# A longtext column with a json_valid check, which is what JSON means here, has the name json.
native:
  - {when: name == "uuid", type: uuid, examples: [uuid]}
  - {when: 'name in ["inet4", "inet6"]', type: string, fidelity: logical_string, examples: [inet6]}
