BEGIN;
CREATE TABLE IF NOT EXISTS "every" (
  "id" INTEGER NOT NULL,
  "flag" BOOLEAN NOT NULL,
  "i8" SMALLINT,
  "i16" SMALLINT,
  "i64" BIGINT,
  "u64" DECIMAL(20,0),
  "f32" REAL,
  "f64" DOUBLE PRECISION,
  "odd" DOUBLE PRECISION,
  "price" DECIMAL(18,2),
  "fine" DECIMAL(38,9),
  "long" DECIMAL(35,2),
  "wide" VARCHAR(65535),
  "order" VARCHAR(8),
  "it's" VARCHAR(65535),
  "bytes" VARBYTE(16777216),
  "day" DATE,
  "clock" VARCHAR(65535),
  "wall" TIMESTAMP,
  "instant" TIMESTAMPTZ,
  "span" VARCHAR(60),
  "doc" SUPER,
  "uid" VARCHAR(65535),
  "size" VARCHAR(32),
  "ints" SUPER,
  "uids" SUPER,
  "nested" SUPER,
  PRIMARY KEY ("id")
) DISTKEY (id) SORTKEY (day, id);
COMMENT ON TABLE "every" IS 'Ann''s "table"';
COMMENT ON COLUMN "every"."price" IS 'it''s \\ ${env:HOME};
-- in €';
CREATE TEMPORARY TABLE typejig_files (
  "id" INTEGER,
  "flag" BOOLEAN,
  "i8" SMALLINT,
  "i16" SMALLINT,
  "i64" BIGINT,
  "u64" DECIMAL(20,0),
  "f32" REAL,
  "f64" DOUBLE PRECISION,
  "odd" DOUBLE PRECISION,
  "price" DECIMAL(18,2),
  "fine" DECIMAL(38,9),
  "long" DECIMAL(35,2),
  "wide" VARCHAR(65535),
  "order" VARCHAR(8),
  "it's" VARCHAR(65535),
  "bytes" VARBYTE(16777216),
  "day" DATE,
  "clock" VARCHAR(65535),
  "wall" TIMESTAMP,
  "instant" TIMESTAMP,
  "span" VARCHAR(60),
  "doc" VARCHAR(65535),
  "uid" VARCHAR(65535),
  "size" VARCHAR(32),
  "ints" VARCHAR(65535),
  "uids" VARCHAR(65535),
  "nested" VARCHAR(65535)
);
COPY typejig_files
FROM 's3://lake/raw/every/data/part-00000.parquet'
IAM_ROLE default
FORMAT AS PARQUET;
SELECT CAST(CASE WHEN COUNT(*) = 3 THEN '1' ELSE 'the parts have ' || COUNT(*) || ' rows, and the manifest 3' END AS INTEGER)
FROM typejig_files;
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
  "instant" AT TIME ZONE 'UTC',
  "span",
  JSON_PARSE("doc"),
  "uid",
  "size",
  JSON_PARSE("ints"),
  JSON_PARSE("uids"),
  JSON_PARSE("nested")
FROM typejig_files;
DROP TABLE typejig_files;
COMMIT;

DROP TABLE IF EXISTS spectrum."every_37e5d2e1_files";
CREATE EXTERNAL TABLE spectrum."every_37e5d2e1_files" (
  "id" INTEGER,
  "flag" BOOLEAN,
  "i8" SMALLINT,
  "i16" SMALLINT,
  "i64" BIGINT,
  "u64" DECIMAL(20,0),
  "f32" REAL,
  "f64" DOUBLE PRECISION,
  "odd" DOUBLE PRECISION,
  "price" DECIMAL(18,2),
  "fine" DECIMAL(38,9),
  "long" DECIMAL(35,2),
  "wide" VARCHAR(65535),
  "order" VARCHAR(8),
  "it's" VARCHAR(65535),
  "bytes" VARBYTE(16777216),
  "day" DATE,
  "clock" VARCHAR(65535),
  "wall" TIMESTAMP,
  "instant" TIMESTAMP,
  "span" VARCHAR(60),
  "doc" VARCHAR(65535),
  "uid" VARCHAR(65535),
  "size" VARCHAR(32),
  "ints" VARCHAR(65535),
  "uids" VARCHAR(65535),
  "nested" VARCHAR(65535)
)
STORED AS PARQUET
LOCATION 's3://lake/raw/every/data/'
TABLE PROPERTIES ('data_cleansing_enabled' = 'true', 'surplus_char_handling' = 'FAIL', 'surplus_bytes_handling' = 'FAIL',
  'invalid_char_handling' = 'FAIL');
CREATE VIEW "viewed"."every" AS
SELECT
  "id" AS "id",
  "flag" AS "flag",
  "i8" AS "i8",
  "i16" AS "i16",
  "i64" AS "i64",
  "u64" AS "u64",
  "f32" AS "f32",
  "f64" AS "f64",
  "odd" AS "odd",
  "price" AS "price",
  "fine" AS "fine",
  "long" AS "long",
  "wide" AS "wide",
  "order" AS "order",
  "it's" AS "it's",
  "bytes" AS "bytes",
  "day" AS "day",
  "clock" AS "clock",
  "wall" AS "wall",
  "instant" AT TIME ZONE 'UTC' AS "instant",
  "span" AS "span",
  JSON_PARSE("doc") AS "doc",
  "uid" AS "uid",
  "size" AS "size",
  JSON_PARSE("ints") AS "ints",
  JSON_PARSE("uids") AS "uids",
  JSON_PARSE("nested") AS "nested"
FROM spectrum."every_37e5d2e1_files"
WITH NO SCHEMA BINDING;
