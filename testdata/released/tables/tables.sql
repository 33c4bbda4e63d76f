CREATE TABLE shop_done (id int PRIMARY KEY, note text);
CREATE TABLE shop_ranges (id int PRIMARY KEY, note text, size int, day date);
CREATE TABLE shop_pages (code text PRIMARY KEY, note text, size int, day date);
INSERT INTO shop_done VALUES (1, 'old'), (2, 'old');
INSERT INTO shop_ranges SELECT n, 'old', CASE WHEN n IN (1, 6) THEN 300 ELSE n END FROM generate_series(1, 6) n;
INSERT INTO shop_pages SELECT 'k' || id, note, size FROM shop_ranges;
ANALYZE;
