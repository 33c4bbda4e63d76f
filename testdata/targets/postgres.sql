-- PostgreSQL cannot read these files, so this script only creates the table.
-- To fill it: typejig load --to postgres://... --if-exists replace
CREATE SCHEMA IF NOT EXISTS "shop";
CREATE TABLE IF NOT EXISTS "shop"."every" (
  "id" INTEGER NOT NULL,
  "flag" BOOLEAN NOT NULL,
  "i8" SMALLINT,
  "i16" SMALLINT,
  "i64" BIGINT,
  "u64" NUMERIC(20,0),
  "f32" REAL,
  "f64" DOUBLE PRECISION,
  "odd" DOUBLE PRECISION,
  "price" NUMERIC(18,2),
  "fine" NUMERIC(38,9),
  "long" NUMERIC(35,2),
  "wide" NUMERIC(50,2),
  "order" VARCHAR(2),
  "it's" TEXT,
  "bytes" BYTEA,
  "day" DATE,
  "clock" TIME,
  "wall" TIMESTAMP,
  "instant" TIMESTAMPTZ,
  "span" INTERVAL,
  "doc" JSONB,
  "uid" UUID,
  "size" TEXT,
  "ints" INTEGER[],
  "uids" UUID[],
  "nested" JSONB,
  PRIMARY KEY ("id")
) WITH (fillfactor = 90);
COMMENT ON TABLE "shop"."every" IS 'Ann''s "table"';
COMMENT ON COLUMN "shop"."every"."price" IS 'it''s \ ${env:HOME};
-- in €';
