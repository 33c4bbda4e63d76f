CREATE TABLE IF NOT EXISTS "iceberg"."shop"."every" (
  "id" INTEGER NOT NULL,
  "flag" BOOLEAN NOT NULL,
  "i8" INTEGER,
  "i16" INTEGER,
  "i64" BIGINT,
  "u64" DECIMAL(20,0),
  "f32" REAL,
  "f64" DOUBLE,
  "odd" DOUBLE,
  "price" DECIMAL(18,2) COMMENT 'it''s \ ${env:HOME};
-- in €',
  "fine" DECIMAL(38,9),
  "long" DECIMAL(35,2),
  "wide" VARCHAR,
  "order" VARCHAR,
  "it's" VARCHAR,
  "bytes" VARBINARY,
  "day" DATE,
  "clock" TIME(6),
  "wall" TIMESTAMP(6),
  "instant" TIMESTAMP(6) WITH TIME ZONE,
  "span" VARCHAR,
  "doc" VARCHAR,
  "uid" UUID,
  "size" VARCHAR,
  "ints" ARRAY(INTEGER),
  "uids" ARRAY(UUID),
  "nested" ROW("a" UUID, "at" TIMESTAMP(6), "tags" ARRAY(ROW("k" DECIMAL(5,2))))
)
COMMENT 'Ann''s "table"'
WITH (partitioning = ARRAY['flag']);
DROP TABLE IF EXISTS hive.default."every_b6b4dee3_typejig";
CREATE TABLE hive.default."every_b6b4dee3_typejig" (
  "id" INTEGER,
  "flag" BOOLEAN,
  "i8" TINYINT,
  "i16" SMALLINT,
  "i64" BIGINT,
  "u64" DECIMAL(20,0),
  "f32" REAL,
  "f64" DOUBLE,
  "odd" DOUBLE,
  "price" DECIMAL(18,2),
  "fine" DECIMAL(38,9),
  "long" DECIMAL(35,2),
  "wide" VARCHAR,
  "order" VARCHAR,
  "it's" VARCHAR,
  "bytes" VARBINARY,
  "day" DATE,
  "clock" BIGINT,
  "wall" BIGINT,
  "instant" BIGINT,
  "span" VARCHAR,
  "doc" VARCHAR,
  "uid" VARBINARY,
  "size" VARCHAR,
  "ints" ARRAY(INTEGER),
  "uids" ARRAY(VARBINARY),
  "nested" ROW("a" VARBINARY, "at" BIGINT, "tags" ARRAY(ROW("k" DECIMAL(5,2))))
) WITH (external_location = 's3://lake/raw/every/data', format = 'PARQUET');
SELECT fail(format('the parts have %d rows, and the manifest 3', count(*)))
FROM hive.default."every_b6b4dee3_typejig"
WHERE regexp_extract("$path", '[^/]*$') IN ('part-00000.parquet')
HAVING count(*) <> 3;
DROP TABLE IF EXISTS "iceberg"."shop"."every_typejig";
CREATE TABLE "iceberg"."shop"."every_typejig" (LIKE "iceberg"."shop"."every");
INSERT INTO "iceberg"."shop"."every_typejig" ("id", "flag", "i8", "i16", "i64", "u64", "f32", "f64", "odd", "price", "fine", "long", "wide", "order", "it's", "bytes", "day", "clock", "wall", "instant", "span", "doc", "uid", "size", "ints", "uids", "nested")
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
  CASE WHEN "clock" IS NOT NULL THEN CAST(format('%02d:%02d:%02d.%06d', "clock" / 3600000000, "clock" / 60000000 % 60, "clock" / 1000000 % 60, "clock" % 1000000) AS TIME(6)) END,
  CAST(from_unixtime_nanos(CAST("wall" AS DECIMAL(19,0)) * 1000) AT TIME ZONE 'UTC' AS TIMESTAMP(6)),
  CAST(from_unixtime_nanos(CAST("instant" AS DECIMAL(19,0)) * 1000) AT TIME ZONE 'UTC' AS TIMESTAMP(6) WITH TIME ZONE),
  "span",
  "doc",
  CAST("uid" AS UUID),
  "size",
  "ints",
  transform("uids", e0 -> CAST(e0 AS UUID)),
  CASE WHEN "nested" IS NOT NULL THEN CAST(ROW(CAST("nested"."a" AS UUID), CAST(from_unixtime_nanos(CAST("nested"."at" AS DECIMAL(19,0)) * 1000) AT TIME ZONE 'UTC' AS TIMESTAMP(6)), "nested"."tags") AS ROW("a" UUID, "at" TIMESTAMP(6), "tags" ARRAY(ROW("k" DECIMAL(5,2))))) END
FROM hive.default."every_b6b4dee3_typejig"
WHERE regexp_extract("$path", '[^/]*$') IN ('part-00000.parquet');
-- The table is empty between these two statements. If the second fails, run it again.
DELETE FROM "iceberg"."shop"."every";
INSERT INTO "iceberg"."shop"."every" SELECT * FROM "iceberg"."shop"."every_typejig";
DROP TABLE "iceberg"."shop"."every_typejig";
DROP TABLE hive.default."every_b6b4dee3_typejig";

DROP TABLE IF EXISTS hive.default."every_37e5d2e1_files";
CREATE TABLE hive.default."every_37e5d2e1_files" (
  "id" INTEGER,
  "flag" BOOLEAN,
  "i8" TINYINT,
  "i16" SMALLINT,
  "i64" BIGINT,
  "u64" DECIMAL(20,0),
  "f32" REAL,
  "f64" DOUBLE,
  "odd" DOUBLE,
  "price" DECIMAL(18,2),
  "fine" DECIMAL(38,9),
  "long" DECIMAL(35,2),
  "wide" VARCHAR,
  "order" VARCHAR,
  "it's" VARCHAR,
  "bytes" VARBINARY,
  "day" DATE,
  "clock" BIGINT,
  "wall" BIGINT,
  "instant" BIGINT,
  "span" VARCHAR,
  "doc" VARCHAR,
  "uid" VARBINARY,
  "size" VARCHAR,
  "ints" ARRAY(INTEGER),
  "uids" ARRAY(VARBINARY),
  "nested" ROW("a" VARBINARY, "at" BIGINT, "tags" ARRAY(ROW("k" DECIMAL(5,2))))
) WITH (external_location = 's3://lake/raw/every/data', format = 'PARQUET');
CREATE VIEW "viewed"."every" AS
SELECT
  CAST("id" AS INTEGER) AS "id",
  CAST("flag" AS BOOLEAN) AS "flag",
  CAST("i8" AS INTEGER) AS "i8",
  CAST("i16" AS INTEGER) AS "i16",
  CAST("i64" AS BIGINT) AS "i64",
  CAST("u64" AS DECIMAL(20,0)) AS "u64",
  CAST("f32" AS REAL) AS "f32",
  CAST("f64" AS DOUBLE) AS "f64",
  CAST("odd" AS DOUBLE) AS "odd",
  CAST("price" AS DECIMAL(18,2)) AS "price",
  CAST("fine" AS DECIMAL(38,9)) AS "fine",
  CAST("long" AS DECIMAL(35,2)) AS "long",
  CAST("wide" AS VARCHAR) AS "wide",
  CAST("order" AS VARCHAR) AS "order",
  CAST("it's" AS VARCHAR) AS "it's",
  CAST("bytes" AS VARBINARY) AS "bytes",
  CAST("day" AS DATE) AS "day",
  CAST(CASE WHEN "clock" IS NOT NULL THEN CAST(format('%02d:%02d:%02d.%06d', "clock" / 3600000000, "clock" / 60000000 % 60, "clock" / 1000000 % 60, "clock" % 1000000) AS TIME(6)) END AS TIME(6)) AS "clock",
  CAST(CAST(from_unixtime_nanos(CAST("wall" AS DECIMAL(19,0)) * 1000) AT TIME ZONE 'UTC' AS TIMESTAMP(6)) AS TIMESTAMP(6)) AS "wall",
  CAST(CAST(from_unixtime_nanos(CAST("instant" AS DECIMAL(19,0)) * 1000) AT TIME ZONE 'UTC' AS TIMESTAMP(6) WITH TIME ZONE) AS TIMESTAMP(6) WITH TIME ZONE) AS "instant",
  CAST("span" AS VARCHAR) AS "span",
  CAST("doc" AS VARCHAR) AS "doc",
  CAST(CAST("uid" AS UUID) AS UUID) AS "uid",
  CAST("size" AS VARCHAR) AS "size",
  CAST("ints" AS ARRAY(INTEGER)) AS "ints",
  CAST(transform("uids", e0 -> CAST(e0 AS UUID)) AS ARRAY(UUID)) AS "uids",
  CAST(CASE WHEN "nested" IS NOT NULL THEN CAST(ROW(CAST("nested"."a" AS UUID), CAST(from_unixtime_nanos(CAST("nested"."at" AS DECIMAL(19,0)) * 1000) AT TIME ZONE 'UTC' AS TIMESTAMP(6)), "nested"."tags") AS ROW("a" UUID, "at" TIMESTAMP(6), "tags" ARRAY(ROW("k" DECIMAL(5,2))))) END AS ROW("a" UUID, "at" TIMESTAMP(6), "tags" ARRAY(ROW("k" DECIMAL(5,2))))) AS "nested"
FROM hive.default."every_37e5d2e1_files";
