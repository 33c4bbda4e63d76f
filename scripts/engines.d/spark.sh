suites="the Spark tests"
remedy="install micromamba, and Java 17 or later"

locate() {
	{ command -v java >/dev/null || from_apt default-jre-headless; } && python=$(from_conda spark python 'pyspark>=4')
}

start() { publish TYPEJIG_TEST_SPARK "$python"; }
