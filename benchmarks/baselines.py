"""What one would write instead: `python -m benchmarks.baselines FUNCTION DATABASE [FILE ...]`."""

import sys


def with_pandas(database, files):
    """Baseline B."""
    import sqlite3

    import pandas as pd

    with sqlite3.connect(database) as connection:
        for file in files:
            table = pd.read_csv(file, sep=";", encoding="utf-8-sig", low_memory=False)
            table.to_sql("expenses", connection, index=False, if_exists="append")
        for column in ("ideCadastro", "txtCNPJCPF"):
            connection.execute(f"CREATE INDEX by_{column} ON expenses ({column})")


def with_insert_all(database, files):
    import csv
    import io
    import zipfile

    from sqlite_utils import Database

    for file in files:
        with zipfile.ZipFile(file) as archive, archive.open(archive.namelist()[0]) as member:
            rows = csv.DictReader(io.TextIOWrapper(member, "utf-8-sig"), delimiter=";")
            Database(database)["expenses"].insert_all(rows, hash_id="id", ignore=True)


def export_with_pandas(database, _):
    import sqlite3

    import pandas as pd

    sql = "SELECT * FROM expenses WHERE numAno = 2022"
    pd.read_sql(sql, sqlite3.connect(database)).to_csv(sys.stdout, sep=";", decimal=",", index=False)


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2], sys.argv[3:])
