ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `team` SET DEFAULT 'a';
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `plan` SET DEFAULT 'it\'s pro';
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `credit` SET DEFAULT -1.50;
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `active` SET DEFAULT TRUE;
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `note` SET DEFAULT 'é\'\\';
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `since` SET DEFAULT DATE '2024-02-29';
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `opened` SET DEFAULT TIMESTAMP '2024-02-29 12:00:00Z';
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `created` SET DEFAULT current_timestamp();
-- not_carried: accounts: the default of "seen", since there is no such current time
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `day` SET DEFAULT current_date();
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `salt` SET DEFAULT X'00ff';
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `settings` SET DEFAULT '{}';
ALTER TABLE `s`.`accounts` SET TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
ALTER TABLE `s`.`accounts` ALTER COLUMN `roles` SET DEFAULT array();
ALTER TABLE `s`.`accounts` ADD CONSTRAINT `accounts_plan_check` CHECK (`plan` IS NULL OR `plan` IN ('free', 'it\'s pro'));
-- not_carried: accounts: the index "by_lower", since it is of an expression
-- not_carried: accounts: the unique key "one_boss", since it is of some rows only
-- not_carried: accounts: the default of "token", since it is an expression
-- not_carried: accounts: the expression of "doubled", since a generated column arrives as its values
-- not_carried: accounts: the check "sane", since it is written in the source's own SQL
-- not_carried: accounts: the trigger "audit", since it is written in the source's own SQL
-- not_carried: accounts: the unique key "accounts_email_key", since the databricks template has no unique_key
-- not_carried: accounts: the index "by_plan", since the databricks template has no index
-- not_carried: accounts: the identity of "id", since the databricks template has no identity
-- not_carried: teams: the unique key "teams_seats_key", since the databricks template has no unique_key
-- not_carried: teams: the identity of "seats", since the databricks template has no identity
ALTER TABLE `s`.`accounts` ADD CONSTRAINT `accounts_boss_fkey` FOREIGN KEY (`boss`) REFERENCES `s`.`accounts` (`id`);
-- not_carried: accounts: of the foreign key "accounts_team_fkey", its actions, since the key is not enforced
ALTER TABLE `s`.`accounts` ADD CONSTRAINT `accounts_team_fkey` FOREIGN KEY (`team`) REFERENCES `s`.`teams` (`code`);
