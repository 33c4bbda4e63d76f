"""peers.py adbc|connectorx URL TABLE FILE exports a table to Parquet."""
import sys

import pyarrow.parquet as pq

peer, url, table, path = sys.argv[1:]
query = "SELECT * FROM " + table
if peer == "adbc":
    from adbc_driver_postgresql import dbapi

    with dbapi.connect(url) as connection, connection.cursor() as cursor:
        cursor.execute(query)
        batches = cursor.fetch_record_batch()
        with pq.ParquetWriter(path, batches.schema) as writer:
            for batch in batches:
                writer.write_batch(batch)
else:
    import connectorx

    partitions = {"partition_on": "id", "partition_num": 2} if table == "orders" else {}
    pq.write_table(connectorx.read_sql(url, query, return_type="arrow2", **partitions), path)
