suites="the ClickHouse tests"
remedy="install Node.js and npm"

# chdb is ClickHouse as a library, from its own makers.
locate() { modules=$(from_npm clickhouse chdb@3.4.0); }

start() { publish TYPEJIG_TEST_CLICKHOUSE "$modules"; }
