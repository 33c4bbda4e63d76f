CREATE TABLE IF NOT EXISTS `shop`.`every` (
  `id` INT64 NOT NULL,
  `flag` BOOL NOT NULL,
  `i8` INT64,
  `i16` INT64,
  `i64` INT64,
  `u64` NUMERIC,
  `f32` FLOAT64,
  `f64` FLOAT64,
  `odd` FLOAT64,
  `price` NUMERIC(18,2) OPTIONS (description = 'it\'s \\ ${env:HOME};\n-- in €'),
  `fine` NUMERIC(38,9),
  `long` BIGNUMERIC(35,2),
  `wide` STRING,
  `order` STRING(2),
  `its` STRING,
  `bytes` BYTES,
  `day` DATE,
  `clock` TIME,
  `wall` DATETIME,
  `instant` TIMESTAMP,
  `span` STRING,
  `doc` JSON,
  `uid` STRING,
  `size` STRING,
  `ints` ARRAY<INT64>,
  `uids` ARRAY<STRING>,
  `nested` STRUCT<`a` STRING, `at` DATETIME, `tags` ARRAY<STRUCT<`k` NUMERIC(5,2)>>>,
  PRIMARY KEY (`id`) NOT ENFORCED
)
PARTITION BY DATE(instant)
CLUSTER BY id, size
OPTIONS (description = 'Ann\'s "table"');
LOAD DATA OVERWRITE `shop`.`every_typejig`
FROM FILES (format = 'PARQUET', uris = ['gs://lake/raw/every/data/part-00000.parquet'],
  enable_list_inference = true, decimal_target_types = ['NUMERIC', 'BIGNUMERIC']);
ASSERT (SELECT COUNT(*) FROM `shop`.`every_typejig`) = 3 AS 'the parts do not have the 3 rows of the manifest';
BEGIN TRANSACTION;
TRUNCATE TABLE `shop`.`every`;
INSERT INTO `shop`.`every` (`id`, `flag`, `i8`, `i16`, `i64`, `u64`, `f32`, `f64`, `odd`, `price`, `fine`, `long`, `wide`, `order`, `its`, `bytes`, `day`, `clock`, `wall`, `instant`, `span`, `doc`, `uid`, `size`, `ints`, `uids`, `nested`)
SELECT
  `id`,
  `flag`,
  `i8`,
  `i16`,
  `i64`,
  `u64`,
  `f32`,
  `f64`,
  `odd`,
  `price`,
  `fine`,
  `long`,
  `wide`,
  `order`,
  `its`,
  `bytes`,
  `day`,
  `clock`,
  DATETIME(`wall`, 'UTC'),
  `instant`,
  `span`,
  PARSE_JSON(SAFE_CONVERT_BYTES_TO_STRING(`doc`)),
  REGEXP_REPLACE(TO_HEX(`uid`), r'^(.{8})(.{4})(.{4})(.{4})', r'\1-\2-\3-\4-'),
  `size`,
  `ints`,
  ARRAY(SELECT REGEXP_REPLACE(TO_HEX(typejig_e0), r'^(.{8})(.{4})(.{4})(.{4})', r'\1-\2-\3-\4-') FROM UNNEST(`uids`) AS typejig_e0 WITH OFFSET AS typejig_o0 ORDER BY typejig_o0),
  IF(`nested` IS NULL, NULL, STRUCT(REGEXP_REPLACE(TO_HEX(`nested`.`a`), r'^(.{8})(.{4})(.{4})(.{4})', r'\1-\2-\3-\4-') AS `a`, DATETIME(`nested`.`at`, 'UTC') AS `at`, `nested`.`tags` AS `tags`))
FROM `shop`.`every_typejig`;
COMMIT TRANSACTION;
DROP TABLE `shop`.`every_typejig`;

CREATE OR REPLACE EXTERNAL TABLE `viewed`.`every_files`
OPTIONS (format = 'PARQUET', uris = ['gs://lake/raw/every/data/*.parquet'],
  enable_list_inference = true, decimal_target_types = ['NUMERIC', 'BIGNUMERIC']);
CREATE VIEW `viewed`.`every` AS
SELECT
  `id` AS `id`,
  `flag` AS `flag`,
  `i8` AS `i8`,
  `i16` AS `i16`,
  `i64` AS `i64`,
  CAST(`u64` AS NUMERIC) AS `u64`,
  `f32` AS `f32`,
  `f64` AS `f64`,
  `odd` AS `odd`,
  `price` AS `price`,
  `fine` AS `fine`,
  `long` AS `long`,
  `wide` AS `wide`,
  `order` AS `order`,
  `its` AS `its`,
  `bytes` AS `bytes`,
  `day` AS `day`,
  `clock` AS `clock`,
  DATETIME(`wall`, 'UTC') AS `wall`,
  `instant` AS `instant`,
  `span` AS `span`,
  PARSE_JSON(SAFE_CONVERT_BYTES_TO_STRING(`doc`)) AS `doc`,
  REGEXP_REPLACE(TO_HEX(`uid`), r'^(.{8})(.{4})(.{4})(.{4})', r'\1-\2-\3-\4-') AS `uid`,
  `size` AS `size`,
  `ints` AS `ints`,
  ARRAY(SELECT REGEXP_REPLACE(TO_HEX(typejig_e0), r'^(.{8})(.{4})(.{4})(.{4})', r'\1-\2-\3-\4-') FROM UNNEST(`uids`) AS typejig_e0 WITH OFFSET AS typejig_o0 ORDER BY typejig_o0) AS `uids`,
  IF(`nested` IS NULL, NULL, STRUCT(REGEXP_REPLACE(TO_HEX(`nested`.`a`), r'^(.{8})(.{4})(.{4})(.{4})', r'\1-\2-\3-\4-') AS `a`, DATETIME(`nested`.`at`, 'UTC') AS `at`, `nested`.`tags` AS `tags`)) AS `nested`
FROM `viewed`.`every_files`;
