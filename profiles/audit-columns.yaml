description: Adds when and by which run each row was exported, and where it came from
add:
  - {name: _loaded_at, value: run.started_at, comment: When the export's run started, tags: [audit]}
  - {name: _run_id, value: run.id, comment: The run that exported the row, tags: [audit]}
  - {name: _source, value: source.name, comment: The source that the row came from, tags: [audit]}
  - {name: _file, value: source.file, comment: The file that the row came from, tags: [audit]}
  - {name: _line, value: source.line, comment: The row's line in that file, tags: [audit]}
tests:
  - column: {name: id, type: int64}
    expect: {added: [_loaded_at, _run_id, _source, _file, _line]}
