suites="the tests that check output with pyarrow or sqlglot"
remedy="install micromamba, or run \"python3 -m pip install pyarrow sqlglot\""

locate() {
	python=$(from_conda pyarrow python pyarrow sqlglot || command -v python3) &&
		"$python" -c 'import pyarrow.parquet, sqlglot' 2>/dev/null
}

start() { publish TYPEJIG_TEST_PYTHON "$python"; }
