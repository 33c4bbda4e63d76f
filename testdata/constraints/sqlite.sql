CREATE TABLE teams (code TEXT PRIMARY KEY NOT NULL);
CREATE TABLE accounts (
  id INTEGER PRIMARY KEY,
  email TEXT NOT NULL UNIQUE,
  team TEXT DEFAULT 'a' REFERENCES TEAMS ON DELETE SET NULL ON UPDATE CASCADE,
  boss INTEGER REFERENCES accounts (ID),
  plan TEXT NOT NULL DEFAULT 'it''s pro' CHECK (plan <> ''),
  credit NUMERIC(9,2) NOT NULL DEFAULT -1.5,
  active BOOLEAN NOT NULL DEFAULT TRUE,
  note TEXT DEFAULT 'é''\',
  since DATE DEFAULT '2024-02-29',
  opened TIMESTAMPTZ DEFAULT '2024-02-29T12:00:00Z',
  created TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
  seen DATETIME DEFAULT (datetime('now')),
  salt BLOB DEFAULT x'00ff',
  token TEXT DEFAULT (hex(randomblob(4))),
  doubled REAL AS (credit * 2)
);
CREATE INDEX by_plan ON accounts (plan, since DESC);
CREATE INDEX by_lower ON accounts (lower(email));
CREATE TRIGGER audit AFTER UPDATE ON accounts BEGIN SELECT 1; END;
INSERT INTO teams VALUES ('a');
INSERT INTO accounts (id, email, boss, created) VALUES (0, 'ann@x', NULL, '2024-01-01T00:00:00Z'), (7, 'bo@x', 0, '2024-01-01T00:00:00Z');
