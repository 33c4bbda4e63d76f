ALTER TABLE `s`.`accounts` MODIFY COLUMN `team` DEFAULT 'a';
ALTER TABLE `s`.`accounts` MODIFY COLUMN `plan` DEFAULT 'it''s pro';
ALTER TABLE `s`.`accounts` MODIFY COLUMN `credit` DEFAULT '-1.50';
ALTER TABLE `s`.`accounts` MODIFY COLUMN `active` DEFAULT TRUE;
ALTER TABLE `s`.`accounts` MODIFY COLUMN `note` DEFAULT 'é''\\';
ALTER TABLE `s`.`accounts` MODIFY COLUMN `since` DEFAULT '2024-02-29';
ALTER TABLE `s`.`accounts` MODIFY COLUMN `opened` DEFAULT '2024-02-29 12:00:00';
ALTER TABLE `s`.`accounts` MODIFY COLUMN `created` DEFAULT toTimeZone(now64(6), 'UTC');
ALTER TABLE `s`.`accounts` MODIFY COLUMN `seen` DEFAULT toTimeZone(now64(6), 'UTC');
ALTER TABLE `s`.`accounts` MODIFY COLUMN `day` DEFAULT toTimeZone(toDateTime64(toString(now64(6)), 6, 'UTC'), 'UTC');
ALTER TABLE `s`.`accounts` MODIFY COLUMN `salt` DEFAULT unhex('00ff');
ALTER TABLE `s`.`accounts` MODIFY COLUMN `settings` DEFAULT '{}';
ALTER TABLE `s`.`accounts` MODIFY COLUMN `roles` DEFAULT '[]';
ALTER TABLE `s`.`accounts` ADD CONSTRAINT IF NOT EXISTS `accounts_plan_check` CHECK ifNull(`plan` IN ('free', 'it''s pro'), true);
-- not_carried: accounts: the index "by_lower", since it is of an expression
-- not_carried: accounts: the unique key "one_boss", since it is of some rows only
-- not_carried: accounts: the default of "token", since it is an expression
-- not_carried: accounts: the expression of "doubled", since a generated column arrives as its values
-- not_carried: accounts: the check "sane", since it is written in the source's own SQL
-- not_carried: accounts: the trigger "audit", since it is written in the source's own SQL
-- not_carried: accounts: the unique key "accounts_email_key", since the clickhouse template has no unique_key
-- not_carried: accounts: the index "by_plan", since the clickhouse template has no index
-- not_carried: accounts: the identity of "id", since the clickhouse template has no identity
-- not_carried: teams: the unique key "teams_seats_key", since the clickhouse template has no unique_key
-- not_carried: teams: the identity of "seats", since the clickhouse template has no identity
-- not_carried: accounts: the foreign key "accounts_boss_fkey", since the clickhouse template has no foreign_key
-- not_carried: accounts: the foreign key "accounts_team_fkey", since the clickhouse template has no foreign_key
