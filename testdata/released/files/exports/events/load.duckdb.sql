BEGIN;
CREATE TABLE "events" (
  "event_id" DECIMAL(38,0),
  "tags" VARCHAR[],
  "who" STRUCT("name" VARCHAR)
);
INSERT INTO "events" ("event_id", "tags", "who")
SELECT
  "event_id",
  "tags",
  "who"
FROM read_parquet('exports/events/data/*.parquet', hive_partitioning = false);
COMMIT;
