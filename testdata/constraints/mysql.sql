SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
CREATE TABLE teams (code varchar(8) PRIMARY KEY) DEFAULT CHARSET utf8mb4;
CREATE TABLE accounts (
  id bigint unsigned AUTO_INCREMENT PRIMARY KEY,
  email varchar(100) NOT NULL UNIQUE,
  team varchar(8) DEFAULT 'a',
  boss bigint unsigned,
  plan enum('free', 'it''s pro') NOT NULL DEFAULT 'it''s pro',
  credit decimal(9,2) NOT NULL DEFAULT -1.5,
  active bit(1) NOT NULL DEFAULT b'1',
  note varchar(9) DEFAULT 'é''\\',
  story text DEFAULT ('é'),
  since date DEFAULT '2024-02-29',
  opened timestamp NULL DEFAULT '2024-02-29 12:00:00',
  created timestamp(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  seen datetime DEFAULT (utc_timestamp()),
  salt varbinary(4) DEFAULT ('ab'),
  smile varchar(4) DEFAULT '🙂',
  token char(36) DEFAULT (uuid()),
  doubled decimal(10,2) AS (credit * 2) STORED,
  CONSTRAINT of_team FOREIGN KEY (team) REFERENCES teams (code) ON DELETE SET NULL ON UPDATE CASCADE,
  CONSTRAINT of_boss FOREIGN KEY (boss) REFERENCES accounts (id),
  INDEX by_plan (plan, since DESC),
  INDEX by_start (note(5)),
  CONSTRAINT sane CHECK (credit < 1000)
) DEFAULT CHARSET utf8mb4;
CREATE TRIGGER audit BEFORE UPDATE ON accounts FOR EACH ROW SET NEW.note = NEW.note;
INSERT INTO teams VALUES ('a');
INSERT INTO accounts (id, email, boss) VALUES (0, 'ann@x', NULL), (7, 'bo@x', 0);
