import logging
import re
import sys

import sqlglot

sys.tracebacklimit = 0
logging.disable(logging.WARNING)
language, sql = sys.argv[1:]
# What sqlglot has no grammar for: reading files and IF blocks in T-SQL, and these statements.
sql = re.sub(r"OPENROWSET\(.*?\) AS files", "files", sql, flags=re.S)
sql = re.sub(r"^(IF OBJECT_ID.*\nBEGIN|END;)$", "", sql, flags=re.M)
unknown = r"EXEC "
for statement in sqlglot.parse(sql, read=language):
    if isinstance(statement, sqlglot.exp.Command) and not re.match(unknown, statement.sql()):
        print("not understood:", statement.sql())
