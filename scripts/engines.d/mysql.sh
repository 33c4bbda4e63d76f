suites="the MySQL tests"
remedy="install micromamba, or put MySQL's own mysqld and mysql on PATH"

locate() {
	server=$(from_conda mysql mysqld mysql-server mysql-client || command -v mysqld) &&
		[[ $("$server" --version) != *MariaDB* ]] &&
		client=$(PATH=${server%/*}:$PATH command -v mysql)
}

start() {
	local options=(--no-defaults --user="$(id -un)" --datadir="$home/data" --skip-log-bin
		--innodb-flush-log-at-trx-commit=0 --innodb-flush-method=nosync --innodb-doublewrite=OFF)
	quietly "$server" "${options[@]}" --initialize-insecure
	echo "ALTER USER root@localhost IDENTIFIED BY '$password';" >"$home/init.sql"
	serve "$server" "${options[@]}" --init-file="$home/init.sql" \
		--bind-address=127.0.0.1 --port=@PORT@ --socket="$home/socket" --mysqlx=OFF
	publish TYPEJIG_TEST_MYSQL "mysql://root:$password@127.0.0.1:$port/"
	publish TYPEJIG_TEST_MYSQL_CLIENT "$client"
}

ready() { "$client" --no-defaults --socket="$home/socket" -uroot -p"$password" -e 'SELECT 1'; }
