suites="the BigQuery tests"
remedy="install Node.js and npm"

locate() { modules=$(from_npm googlesql @fivetrandevelopers/zetasql@1.13.0); }

start() { publish TYPEJIG_TEST_GOOGLESQL "$modules"; }
