BEGIN;
CREATE TABLE "orders" (
  "id" HUGEINT NOT NULL,
  "reference" UUID,
  "placed_at" TIMESTAMPTZ,
  "total" DECIMAL(12,2)
);
INSERT INTO "orders" ("id", "reference", "placed_at", "total")
SELECT
  "id",
  "reference",
  "placed_at",
  "total"
FROM read_parquet('exports/orders/data/*.parquet', hive_partitioning = false);
COMMIT;
