suites="the tests that read exports back with the DuckDB CLI"
remedy="install micromamba, or put duckdb on PATH"

locate() { duckdb=$(from_conda duckdb duckdb duckdb-cli || command -v duckdb); }

start() { publish TYPEJIG_TEST_DUCKDB "$duckdb"; }
