ALTER TABLE [s].[accounts] ALTER COLUMN [team] NVARCHAR(16) COLLATE Latin1_General_100_BIN2 NULL;
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_team_default] DEFAULT N'a' FOR [team];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_plan_default] DEFAULT N'it''s pro' FOR [plan];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_credit_default] DEFAULT -1.50 FOR [credit];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_active_default] DEFAULT 1 FOR [active];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_note_default] DEFAULT N'é''\' FOR [note];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_since_default] DEFAULT N'2024-02-29' FOR [since];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_opened_default] DEFAULT N'2024-02-29 12:00:00' FOR [opened];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_created_default] DEFAULT TODATETIMEOFFSET(SYSUTCDATETIME(), 0) FOR [created];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_seen_default] DEFAULT SYSUTCDATETIME() FOR [seen];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_day_default] DEFAULT SYSDATETIME() FOR [day];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_salt_default] DEFAULT 0x00ff FOR [salt];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_settings_default] DEFAULT N'{}' FOR [settings];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_roles_default] DEFAULT N'[]' FOR [roles];
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_plan_check] CHECK ([plan] COLLATE Latin1_General_100_BIN2 IN (N'free', N'it''s pro'));
-- not_carried: accounts: the index "by_lower", since it is of an expression
-- not_carried: accounts: the unique key "one_boss", since it is of some rows only
-- not_carried: accounts: the default of "token", since it is an expression
-- not_carried: accounts: the expression of "doubled", since a generated column arrives as its values
-- not_carried: accounts: the check "sane", since it is written in the source's own SQL
-- not_carried: accounts: the trigger "audit", since it is written in the source's own SQL
-- not_carried: accounts: the unique key "accounts_email_key", since its text needs a length
CREATE INDEX [accounts_plan_since_idx] ON [s].[accounts] ([plan], [since] DESC);
EXEC (N'DECLARE @sql NVARCHAR(MAX) = (SELECT CONCAT(N''CREATE SEQUENCE [s].[accounts_id_seq] AS BIGINT START WITH '', COALESCE(MAX([id]), 0) + 1) FROM [s].[accounts]); EXEC (@sql)');
EXEC (N'ALTER TABLE [s].[accounts] ADD DEFAULT (NEXT VALUE FOR [s].[accounts_id_seq]) FOR [id]');
CREATE UNIQUE INDEX [teams_seats_key] ON [s].[teams] ([seats]);
EXEC (N'DECLARE @sql NVARCHAR(MAX) = (SELECT CONCAT(N''CREATE SEQUENCE [s].[teams_seats_seq] AS BIGINT START WITH '', COALESCE(MAX([seats]), 0) + 1) FROM [s].[teams]); EXEC (@sql)');
EXEC (N'ALTER TABLE [s].[teams] ADD DEFAULT (NEXT VALUE FOR [s].[teams_seats_seq]) FOR [seats]');
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_boss_fkey] FOREIGN KEY ([boss]) REFERENCES [s].[accounts] ([id]);
ALTER TABLE [s].[accounts] ADD CONSTRAINT [accounts_team_fkey] FOREIGN KEY ([team]) REFERENCES [s].[teams] ([code]) ON DELETE SET NULL ON UPDATE CASCADE;
