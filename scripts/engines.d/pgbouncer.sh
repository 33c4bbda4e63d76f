suites="the PgBouncer test"
remedy="install your system's pgbouncer package"

locate() { command -v pgbouncer >/dev/null || from_apt pgbouncer; }

# The test starts it, in front of its own database.
start() { publish TYPEJIG_TEST_PGBOUNCER "$(command -v pgbouncer)"; }
