ALTER TABLE "s"."accounts" ALTER COLUMN "team" SET DEFAULT 'a';
ALTER TABLE "s"."accounts" ALTER COLUMN "plan" SET DEFAULT 'it''s pro';
ALTER TABLE "s"."accounts" ALTER COLUMN "credit" SET DEFAULT -1.50;
ALTER TABLE "s"."accounts" ALTER COLUMN "active" SET DEFAULT TRUE;
ALTER TABLE "s"."accounts" ALTER COLUMN "note" SET DEFAULT 'é''\';
ALTER TABLE "s"."accounts" ALTER COLUMN "since" SET DEFAULT '2024-02-29';
ALTER TABLE "s"."accounts" ALTER COLUMN "opened" SET DEFAULT '2024-02-29 12:00:00+00';
ALTER TABLE "s"."accounts" ALTER COLUMN "created" SET DEFAULT now();
ALTER TABLE "s"."accounts" ALTER COLUMN "seen" SET DEFAULT make_timestamp(epoch_us(now()));
ALTER TABLE "s"."accounts" ALTER COLUMN "day" SET DEFAULT current_localtimestamp();
ALTER TABLE "s"."accounts" ALTER COLUMN "salt" SET DEFAULT unhex('00ff');
ALTER TABLE "s"."accounts" ALTER COLUMN "settings" SET DEFAULT '{}';
ALTER TABLE "s"."accounts" ALTER COLUMN "roles" SET DEFAULT '[]';
-- not_carried: accounts: the labels of "plan", since the duckdb template has no enum_check
-- not_carried: accounts: the index "by_lower", since it is of an expression
-- not_carried: accounts: the unique key "one_boss", since it is of some rows only
-- not_carried: accounts: the default of "token", since it is an expression
-- not_carried: accounts: the expression of "doubled", since a generated column arrives as its values
-- not_carried: accounts: the check "sane", since it is written in the source's own SQL
-- not_carried: accounts: the trigger "audit", since it is written in the source's own SQL
CREATE UNIQUE INDEX IF NOT EXISTS "accounts_email_key" ON "s"."accounts" ("email");
CREATE INDEX IF NOT EXISTS "accounts_plan_since_idx" ON "s"."accounts" ("plan", "since");
-- not_carried: accounts: the identity of "id", since the duckdb template has no identity
CREATE UNIQUE INDEX IF NOT EXISTS "teams_seats_key" ON "s"."teams" ("seats");
-- not_carried: teams: the identity of "seats", since the duckdb template has no identity
-- not_carried: accounts: the foreign key "accounts_boss_fkey", since the duckdb template has no foreign_key
-- not_carried: accounts: the foreign key "accounts_team_fkey", since the duckdb template has no foreign_key
