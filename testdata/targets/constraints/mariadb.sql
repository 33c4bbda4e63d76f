ALTER TABLE `accounts` MODIFY COLUMN `email` LONGTEXT COLLATE utf8mb4_nopad_bin NOT NULL;
ALTER TABLE `accounts` MODIFY COLUMN `team` VARCHAR(8) COLLATE utf8mb4_nopad_bin NULL;
ALTER TABLE `accounts` ALTER COLUMN `team` SET DEFAULT 'a';
ALTER TABLE `accounts` ALTER COLUMN `plan` SET DEFAULT 'it''s pro';
ALTER TABLE `accounts` ALTER COLUMN `credit` SET DEFAULT -1.50;
ALTER TABLE `accounts` ALTER COLUMN `active` SET DEFAULT TRUE;
ALTER TABLE `accounts` MODIFY COLUMN `note` LONGTEXT NULL DEFAULT ('é''\\');
ALTER TABLE `accounts` ALTER COLUMN `since` SET DEFAULT '2024-02-29';
ALTER TABLE `accounts` ALTER COLUMN `opened` SET DEFAULT '2024-02-29 12:00:00';
ALTER TABLE `accounts` MODIFY COLUMN `created` DATETIME(6) NOT NULL DEFAULT (UTC_TIMESTAMP(6));
ALTER TABLE `accounts` MODIFY COLUMN `seen` DATETIME(6) NULL DEFAULT (UTC_TIMESTAMP(6));
ALTER TABLE `accounts` MODIFY COLUMN `day` DATE NULL DEFAULT (CURDATE());
ALTER TABLE `accounts` MODIFY COLUMN `salt` LONGBLOB NULL DEFAULT (X'00ff');
ALTER TABLE `accounts` MODIFY COLUMN `settings` JSON NULL DEFAULT ('{}');
ALTER TABLE `accounts` MODIFY COLUMN `roles` JSON NULL DEFAULT ('[]');
ALTER TABLE `accounts` ADD CONSTRAINT `accounts_plan_check` CHECK (`plan` COLLATE utf8mb4_nopad_bin IN ('free', 'it''s pro'));
-- not_carried: accounts: the index "by_lower", since it is of an expression
-- not_carried: accounts: the unique key "one_boss", since it is of some rows only
-- not_carried: accounts: the default of "token", since it is an expression
-- not_carried: accounts: the expression of "doubled", since a generated column arrives as its values
-- not_carried: accounts: the check "sane", since it is written in the source's own SQL
-- not_carried: accounts: the trigger "audit", since it is written in the source's own SQL
ALTER TABLE `accounts` ADD CONSTRAINT `accounts_email_key` UNIQUE (`email`);
CREATE INDEX `accounts_plan_since_idx` ON `accounts` (`plan`, `since` DESC);
SET SESSION sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'NO_AUTO_VALUE_ON_ZERO');
ALTER TABLE `accounts` MODIFY COLUMN `id` BIGINT NOT NULL AUTO_INCREMENT;
ALTER TABLE `teams` ADD CONSTRAINT `teams_seats_key` UNIQUE (`seats`);
SET SESSION sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'NO_AUTO_VALUE_ON_ZERO');
ALTER TABLE `teams` MODIFY COLUMN `seats` INT NOT NULL AUTO_INCREMENT;
ALTER TABLE `accounts` ADD CONSTRAINT `accounts_boss_fkey` FOREIGN KEY (`boss`) REFERENCES `accounts` (`id`);
ALTER TABLE `accounts` ADD CONSTRAINT `accounts_team_fkey` FOREIGN KEY (`team`) REFERENCES `teams` (`code`) ON DELETE SET NULL ON UPDATE CASCADE;
