BEGIN;
SET VARIABLE typejig_checked = (
  SELECT error('the parts have ' || count(*) || ' rows, and the manifest 3')
  FROM read_parquet(['/out/every/data/part-00000.parquet'], hive_partitioning = false, can_have_nan = true)
  HAVING count(*) <> 3);
CREATE TABLE IF NOT EXISTS "every" (
  "id" INTEGER NOT NULL,
  "flag" BOOLEAN NOT NULL,
  "i8" TINYINT,
  "i16" SMALLINT,
  "i64" BIGINT,
  "u64" UBIGINT,
  "f32" FLOAT,
  "f64" DOUBLE,
  "odd" DOUBLE,
  "price" DECIMAL(18,2),
  "fine" DECIMAL(38,9),
  "long" DECIMAL(35,2),
  "wide" VARCHAR,
  "order" VARCHAR,
  "it's" VARCHAR,
  "bytes" BLOB,
  "day" DATE,
  "clock" TIME,
  "wall" TIMESTAMP,
  "instant" TIMESTAMPTZ,
  "span" INTERVAL,
  "doc" JSON,
  "uid" UUID,
  "size" VARCHAR,
  "ints" INTEGER[],
  "uids" UUID[],
  "nested" STRUCT("a" UUID, "at" TIMESTAMP, "tags" STRUCT("k" DECIMAL(5,2))[]),
  PRIMARY KEY ("id")
);
COMMENT ON TABLE "every" IS 'Ann''s "table"';
COMMENT ON COLUMN "every"."price" IS 'it''s \ ${env:HOME};
-- in €';
DELETE FROM "every";
INSERT INTO "every" ("id", "flag", "i8", "i16", "i64", "u64", "f32", "f64", "odd", "price", "fine", "long", "wide", "order", "it's", "bytes", "day", "clock", "wall", "instant", "span", "doc", "uid", "size", "ints", "uids", "nested")
SELECT
  "id",
  "flag",
  "i8",
  "i16",
  "i64",
  "u64",
  "f32",
  "f64",
  "odd",
  "price",
  "fine",
  "long",
  "wide",
  "order",
  "it's",
  "bytes",
  "day",
  "clock",
  "wall",
  "instant",
  to_years(CAST(coalesce(nullif(regexp_extract("span", '(-?\d+)Y', 1), ''), '0') AS INTEGER)) + to_months(CAST(coalesce(nullif(regexp_extract("span", '^[^T]*?(-?\d+)M', 1), ''), '0') AS INTEGER)) + to_days(CAST(coalesce(nullif(regexp_extract("span", '(-?\d+)D', 1), ''), '0') AS INTEGER)) + to_hours(CAST(coalesce(nullif(regexp_extract("span", '(-?\d+)H', 1), ''), '0') AS BIGINT)) + to_minutes(CAST(coalesce(nullif(regexp_extract("span", 'T.*?(-?\d+)M', 1), ''), '0') AS BIGINT)) + to_microseconds(CAST(CAST(coalesce(nullif(regexp_extract("span", '(-?[\d.]+)S', 1), ''), '0') AS DECIMAL(8,6)) * 1000000 AS BIGINT)) + CASE WHEN "span" IS NOT NULL THEN INTERVAL 0 DAY END,
  "doc",
  "uid",
  "size",
  "ints",
  "uids",
  "nested"
FROM read_parquet(['/out/every/data/part-00000.parquet'], hive_partitioning = false, can_have_nan = true);
SET VARIABLE typejig_checked = (
  SELECT error('the table did not take the rows') FROM "every"
  HAVING count(*) <> 3);
COMMIT;

CREATE SCHEMA IF NOT EXISTS "viewed";
CREATE VIEW "viewed"."every" AS
SELECT
  CAST("id" AS INTEGER) AS "id",
  CAST("flag" AS BOOLEAN) AS "flag",
  CAST("i8" AS TINYINT) AS "i8",
  CAST("i16" AS SMALLINT) AS "i16",
  CAST("i64" AS BIGINT) AS "i64",
  CAST("u64" AS UBIGINT) AS "u64",
  CAST("f32" AS FLOAT) AS "f32",
  CAST("f64" AS DOUBLE) AS "f64",
  CAST("odd" AS DOUBLE) AS "odd",
  CAST("price" AS DECIMAL(18,2)) AS "price",
  CAST("fine" AS DECIMAL(38,9)) AS "fine",
  CAST("long" AS DECIMAL(35,2)) AS "long",
  CAST("wide" AS VARCHAR) AS "wide",
  CAST("order" AS VARCHAR) AS "order",
  CAST("it's" AS VARCHAR) AS "it's",
  CAST("bytes" AS BLOB) AS "bytes",
  CAST("day" AS DATE) AS "day",
  CAST("clock" AS TIME) AS "clock",
  CAST("wall" AS TIMESTAMP) AS "wall",
  CAST("instant" AS TIMESTAMPTZ) AS "instant",
  CAST(to_years(CAST(coalesce(nullif(regexp_extract("span", '(-?\d+)Y', 1), ''), '0') AS INTEGER)) + to_months(CAST(coalesce(nullif(regexp_extract("span", '^[^T]*?(-?\d+)M', 1), ''), '0') AS INTEGER)) + to_days(CAST(coalesce(nullif(regexp_extract("span", '(-?\d+)D', 1), ''), '0') AS INTEGER)) + to_hours(CAST(coalesce(nullif(regexp_extract("span", '(-?\d+)H', 1), ''), '0') AS BIGINT)) + to_minutes(CAST(coalesce(nullif(regexp_extract("span", 'T.*?(-?\d+)M', 1), ''), '0') AS BIGINT)) + to_microseconds(CAST(CAST(coalesce(nullif(regexp_extract("span", '(-?[\d.]+)S', 1), ''), '0') AS DECIMAL(8,6)) * 1000000 AS BIGINT)) + CASE WHEN "span" IS NOT NULL THEN INTERVAL 0 DAY END AS INTERVAL) AS "span",
  CAST("doc" AS JSON) AS "doc",
  CAST("uid" AS UUID) AS "uid",
  CAST("size" AS VARCHAR) AS "size",
  CAST("ints" AS INTEGER[]) AS "ints",
  CAST("uids" AS UUID[]) AS "uids",
  CAST("nested" AS STRUCT("a" UUID, "at" TIMESTAMP, "tags" STRUCT("k" DECIMAL(5,2))[])) AS "nested"
FROM read_parquet('/out/every/data/*.parquet', hive_partitioning = false, can_have_nan = true);
