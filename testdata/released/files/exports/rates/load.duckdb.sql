BEGIN;
CREATE TABLE "vat_rates" (
  "code" VARCHAR,
  "rate" DECIMAL(18,2),
  "since" DATE,
  "note" VARCHAR
);
INSERT INTO "vat_rates" ("code", "rate", "since", "note")
SELECT
  "code",
  "rate",
  "since",
  "note"
FROM read_csv('exports/rates/data/*.csv', hive_partitioning = false, auto_detect = false, header = true,
  delim = ',', quote = '"', escape = '"', allow_quoted_nulls = false, max_line_size = 67108864, columns = {
    'code': 'VARCHAR',
    'rate': 'DECIMAL(18,2)',
    'since': 'DATE',
    'note': 'VARCHAR'});
COMMIT;
