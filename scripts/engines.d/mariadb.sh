suites="the MariaDB tests"
remedy="install your system's mariadb-server package"

installed() { hash mariadbd mariadb-install-db mariadb 2>/dev/null; }

# The -core packages are mariadb-server's programs without its system service.
locate() { installed || { from_apt mariadb-server-core mariadb-client-core && installed; }; }

start() {
	local options=(--no-defaults --datadir="$home/data" --skip-name-resolve
		--innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=0 --debug-no-sync)
	if is_root; then options+=(--user=root); fi
	quietly mariadb-install-db "${options[@]}" --auth-root-authentication-method=normal --skip-test-db
	cat >"$home/init.sql" <<-SQL
		DELETE FROM mysql.global_priv WHERE user = 'root' AND host NOT IN ('localhost', '127.0.0.1');
		FLUSH PRIVILEGES;
		ALTER USER root@localhost IDENTIFIED BY '$password', root@'127.0.0.1' IDENTIFIED BY '$password';
	SQL
	serve mariadbd "${options[@]}" --init-file="$home/init.sql" --character-set-server=utf8mb4 \
		--bind-address=127.0.0.1 --port=@PORT@ --socket="$home/socket"
	publish TYPEJIG_TEST_MARIADB "mysql://root:$password@127.0.0.1:$port/"
}

ready() { mariadb --no-defaults --protocol=socket --socket="$home/socket" -uroot -p"$password" -e 'SELECT 1'; }
