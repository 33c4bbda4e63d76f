-- Every canonical type, with its edge values. typejig.yaml makes the types that PostgreSQL lacks.
CREATE TYPE size AS ENUM ('small', 'x, large');
CREATE TABLE every (
  id int PRIMARY KEY, flag bool NOT NULL, i8 smallint, i16 smallint, i64 bigint, u64 numeric(20), f32 real, f64 float8, odd float8,
  price numeric(18,2), fine numeric(38,9), long numeric(35,2), wide numeric(50,2), "order" varchar(2), "it's" text, bytes bytea,
  day date, clock time, wall timestamp, instant timestamptz, span interval, doc jsonb, uid uuid, size size, ints int[], uids uuid[], nested jsonb
);
COMMENT ON TABLE every IS E'Ann''s "table"';
COMMENT ON COLUMN every.price IS E'it''s \\ ${env:HOME};\n-- in €';
INSERT INTO every VALUES
  (1, false, -128, -32768, -9223372036854775808, 0, -3.4028235e38, 5e-324, 'NaN',
   -9999999999999999.99, -0.000000001, 0.01, 1e48 - 0.01, '', E'\\N\t"é''🙂', '',
   '1900-01-01', '00:00', '1969-12-31 23:59:59.999999', '0001-01-01 00:00Z', '1 mon -2 days 00:00:00.000003',
   '[1, null, {"a": null}]', '00000000-0000-0000-0000-000000000001', 'small', '{}', '{}', '{"a": null, "at": null, "tags": []}'),
  (2, true, 127, 32767, 9223372036854775807, 18446744073709551615, 16777216, 1.7976931348623157e308, '-Infinity',
   9999999999999999.99, 99999999999999999999999999999.999999999, 1e33 - 0.01, -0.01, '日本', E'a\r\nb', '\x00ff5c27',
   '2299-12-31', '23:59:59.999999', '9999-12-31 23:59:59.999999', '2024-03-10 02:30:00.000001+09', '2000 hours',
   '{"n": 9007199254740993}', 'ffffffff-0123-4567-89ab-cdef00000000', 'x, large', '{1,NULL}', '{0b6f3c1e-8a54-4c0e-9d3b-5f1a7e2c9b10}',
   '{"a": "0b6f3c1e-8a54-4c0e-9d3b-5f1a7e2c9b10", "at": "2024-03-10T02:30:00", "tags": [{"k": 1.50}]}');
INSERT INTO every (id, flag) VALUES (3, true);
