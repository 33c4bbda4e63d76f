import re
import sys

from pyspark.sql import SparkSession

separator = "\n-- next --\n"
spark = SparkSession.builder.master("local[1]").config(map={
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.session.timeZone": "Asia/Tokyo",
    "spark.sql.shuffle.partitions": "1",
}).getOrCreate()
spark.sparkContext.setLogLevel("OFF")


def run(script):
    rows = []
    try:
        for statement in re.split(r";$", script, flags=re.M):
            if re.sub(r"(?m)^--.*", "", statement).strip():
                result = spark.sql(statement).collect()
                if not statement.strip().startswith("SET "):
                    rows += ["\t".join(map(str, row)) for row in result]
    except Exception as error:
        return "error: " + str(error)
    return "\n".join(rows)


print(separator.join(map(run, sys.stdin.read().split(separator))))
