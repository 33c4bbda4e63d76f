-- not_carried: accounts: the default of "team", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "plan", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "credit", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "active", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "note", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "since", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "opened", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "created", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "seen", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "day", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "salt", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "settings", since Redshift adds no default to a column that exists
-- not_carried: accounts: the default of "roles", since Redshift adds no default to a column that exists
-- not_carried: accounts: the labels of "plan", since the redshift template has no enum_check
-- not_carried: accounts: the index "by_lower", since it is of an expression
-- not_carried: accounts: the unique key "one_boss", since it is of some rows only
-- not_carried: accounts: the default of "token", since it is an expression
-- not_carried: accounts: the expression of "doubled", since a generated column arrives as its values
-- not_carried: accounts: the check "sane", since it is written in the source's own SQL
-- not_carried: accounts: the trigger "audit", since it is written in the source's own SQL
ALTER TABLE "s"."accounts" ADD CONSTRAINT "accounts_email_key" UNIQUE ("email");
-- not_carried: accounts: the index "by_plan", since the redshift template has no index
-- not_carried: accounts: the identity of "id", since Redshift makes no column that exists an identity
ALTER TABLE "s"."teams" ADD CONSTRAINT "teams_seats_key" UNIQUE ("seats");
-- not_carried: teams: the identity of "seats", since Redshift makes no column that exists an identity
ALTER TABLE "s"."accounts" ADD CONSTRAINT "accounts_boss_fkey" FOREIGN KEY ("boss") REFERENCES "s"."accounts" ("id");
-- not_carried: accounts: of the foreign key "accounts_team_fkey", its actions, since the key is not enforced
ALTER TABLE "s"."accounts" ADD CONSTRAINT "accounts_team_fkey" FOREIGN KEY ("team") REFERENCES "s"."teams" ("code");
