--   breaking   table: t -> moved
--   breaking   d dropped: string, nullable
--   safe       a type: int16 -> int64
--   safe       a nullable: not null -> nullable
--   breaking   d renamed: b -> d
--   safe       d type: string(5) -> string(50)
--   safe       d comment: none -> it's new
--   narrowing  c type: decimal(9,2) -> decimal(8,1)
--   safe       e added: int64, nullable
-- bigquery
ALTER TABLE `t` RENAME TO `moved`;
ALTER TABLE `moved` DROP COLUMN `d`;
ALTER TABLE `moved` RENAME COLUMN `b` TO `d`;
ALTER TABLE `moved` ALTER COLUMN `a` DROP NOT NULL;
ALTER TABLE `moved` ALTER COLUMN `d` SET DATA TYPE STRING(50);
ALTER TABLE `moved` ALTER COLUMN `d` SET OPTIONS (description = 'it\'s new');
-- bigquery cannot change the type of "c" in place: NUMERIC(9,2) does not become NUMERIC(8,1); recreate the table, and load it again
ALTER TABLE `moved` ADD COLUMN `e` INT64;
ALTER TABLE `moved` ALTER COLUMN `e` SET OPTIONS (description = 'added');
-- snowflake
ALTER TABLE "t" RENAME TO "moved";
ALTER TABLE "moved" DROP COLUMN "d";
ALTER TABLE "moved" RENAME COLUMN "b" TO "d";
ALTER TABLE "moved" ALTER COLUMN "a" DROP NOT NULL;
ALTER TABLE "moved" ALTER COLUMN "d" SET DATA TYPE VARCHAR(50);
COMMENT ON COLUMN "moved"."d" IS 'it''s new';
-- snowflake cannot change the type of "c" in place: it only lengthens VARCHAR and changes a NUMBER's precision; recreate the table, and load it again
ALTER TABLE "moved" ADD COLUMN "e" NUMBER(38,0);
COMMENT ON COLUMN "moved"."e" IS 'added';
-- redshift
ALTER TABLE "t" RENAME TO "moved";
ALTER TABLE "moved" DROP COLUMN "d";
ALTER TABLE "moved" RENAME COLUMN "b" TO "d";
-- redshift cannot change the type of "a" in place: it only resizes a VARCHAR that is no key; recreate the table, and load it again
-- redshift cannot change the nullability of "a" in place: NOT NULL is fixed when the table is created; recreate the table, and load it again
ALTER TABLE "moved" ALTER COLUMN "d" TYPE VARCHAR(200);
COMMENT ON COLUMN "moved"."d" IS 'it''s new';
-- redshift cannot change the type of "c" in place: it only resizes a VARCHAR that is no key; recreate the table, and load it again
ALTER TABLE "moved" ADD COLUMN "e" BIGINT;
COMMENT ON COLUMN "moved"."e" IS 'added';
-- spark
ALTER TABLE `t` RENAME TO `moved`;
-- spark cannot drop "d" in place: a plain Parquet table can only gain columns; recreate the table, and load it again
-- spark cannot rename "b" in place: a plain Parquet table can only gain columns; recreate the table, and load it again
-- spark cannot change the type of "a" in place: a plain Parquet table can only gain columns; recreate the table, and load it again
ALTER TABLE `moved` ALTER COLUMN `d` COMMENT 'it\'s new';
-- spark cannot change the type of "c" in place: a plain Parquet table can only gain columns; recreate the table, and load it again
ALTER TABLE `moved` ADD COLUMN `e` BIGINT;
ALTER TABLE `moved` ALTER COLUMN `e` COMMENT 'added';
-- databricks
ALTER TABLE `t` RENAME TO `moved`;
ALTER TABLE `moved` SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
ALTER TABLE `moved` DROP COLUMN `d`;
ALTER TABLE `moved` SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
ALTER TABLE `moved` RENAME COLUMN `b` TO `d`;
ALTER TABLE `moved` SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true');
ALTER TABLE `moved` ALTER COLUMN `a` TYPE BIGINT;
ALTER TABLE `moved` ALTER COLUMN `a` DROP NOT NULL;
ALTER TABLE `moved` ALTER COLUMN `d` COMMENT 'it\'s new';
-- databricks cannot change the type of "c" in place: Delta does not widen DECIMAL(9,2) to DECIMAL(8,1); recreate the table, and load it again
ALTER TABLE `moved` ADD COLUMN `e` BIGINT;
ALTER TABLE `moved` ALTER COLUMN `e` COMMENT 'added';
-- sqlserver
EXEC sp_rename N'[t]', N'moved';
ALTER TABLE [moved] DROP COLUMN [d];
EXEC sp_rename N'[moved].[b]', N'd', N'COLUMN';
ALTER TABLE [moved] ALTER COLUMN [a] BIGINT NULL;
ALTER TABLE [moved] ALTER COLUMN [d] NVARCHAR(100) NULL;
EXEC sp_addextendedproperty N'MS_Description', N'it''s new',
  N'SCHEMA', N'dbo', N'TABLE', N'moved', N'COLUMN', N'd';
ALTER TABLE [moved] ALTER COLUMN [c] DECIMAL(8,1) NULL;
ALTER TABLE [moved] ADD [e] BIGINT NULL;
EXEC sp_addextendedproperty N'MS_Description', N'added',
  N'SCHEMA', N'dbo', N'TABLE', N'moved', N'COLUMN', N'e';
-- trino
ALTER TABLE "t" RENAME TO "moved";
ALTER TABLE "moved" DROP COLUMN "d";
ALTER TABLE "moved" RENAME COLUMN "b" TO "d";
ALTER TABLE "moved" ALTER COLUMN "a" SET DATA TYPE BIGINT;
-- trino cannot change the nullability of "a" in place: 434 has no DROP NOT NULL, and the table option version names no later one; recreate the table, and load it again
COMMENT ON COLUMN "moved"."d" IS 'it''s new';
-- trino cannot change the type of "c" in place: Iceberg only widens INTEGER, REAL and a decimal's precision; recreate the table, and load it again
ALTER TABLE "moved" ADD COLUMN "e" BIGINT;
COMMENT ON COLUMN "moved"."e" IS 'added';
