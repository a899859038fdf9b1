"""Saves the usual types as Polars 1.44, DuckDB 1.5, pandas 3.0 and PyArrow 24 do by default."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
KEY = UUID("123e4567-e89b-12d3-a456-426614174000")
MOMENTS = pl.Series([datetime(2024, 2, 29, 8, 30), None, datetime(1969, 1, 1)])


def with_polars() -> None:
    plain = pl.DataFrame(
        {
            "view": ["short", None, "longer than twelve bytes"],
            "category": pl.Series(["a", None, "b"], dtype=pl.Categorical),
            "enum": pl.Series(["high", None, "low"], dtype=pl.Enum(["low", "high"])),
            "flag": [True, None, False],
            "day": [date(2024, 2, 29), None, date(1969, 1, 1)],
            "signed": pl.Series([1, None, -(2**64)], dtype=pl.Int128),
            "unsigned": pl.Series([2, None, 2**127], dtype=pl.UInt128),
            "nothing": [None, None, None],
        }
    )
    plain.write_csv(HERE / "polars.csv")
    nested = plain.with_columns(
        words=pl.Series([["a", "a", None], None, []]),
        tags=pl.Series([["b"], None, ["a", "b"]], dtype=pl.List(pl.Categorical)),
        pair=pl.Series([["a", "b"], None, ["c", "c"]], dtype=pl.Array(pl.String, 2)),
        fields=pl.Series([{"x": 1, "y": 0.5}, None, {"x": None, "y": 2.0}]),
    )
    nested.write_ndjson(HERE / "polars.jsonl")
    typed = nested.with_columns(
        clock=pl.Series([time(8, 30), None, time(23, 59, 59, 5)]),
        local=MOMENTS,
        instant=MOMENTS.dt.replace_time_zone("Europe/Oslo"),
        wait=pl.Series([timedelta(seconds=90), None, timedelta(days=-1)]),
        price=pl.Series([Decimal("1.50"), None, Decimal("-100.00")]),
        half=pl.Series([1.5, None, -(2.0**-15)], dtype=pl.Float16),
        counts=pl.Series([[{"key": "a", "value": 2}], None, []]),
        wide=pl.Series([{"n": -3}, None, {"n": 4}], dtype=pl.Struct({"n": pl.Int128})),
        vector=pl.Series([[1, 2], None, [3, 4]], dtype=pl.Array(pl.Int64, 2)),
    )
    typed.write_parquet(HERE / "polars.parquet")
    typed.write_ipc(HERE / "polars.arrow")
    typed.write_ipc_stream(HERE / "polars.arrows")


def with_duckdb() -> None:
    plain = f"""'a' AS text, 'low'::ENUM('low', 'high') AS enum, true AS flag,
        DATE '2024-02-29' AS day, 1.5::DECIMAL(4, 1) AS short, -2.25::DECIMAL(38, 3) AS long,
        (-18446744073709551616)::HUGEINT AS huge, '{KEY}'::UUID AS key, NULL AS nothing"""
    nested = f"{plain}, ['a', 'a', NULL] AS words, MAP {{'a': 2}} AS counts, {{x: 0.5}} AS fields"
    typed = f"""{nested}, TIME '08:30:00' AS clock, TIMESTAMP '2024-02-29 08:30:00' AS local,
        TIMESTAMPTZ '2024-02-29 08:30:00+01' AS instant, INTERVAL '1 day 90 seconds' AS wait,
        INTERVAL 1 MONTH AS age, '\\xFF'::BLOB AS bytes"""
    for extension, columns in {"csv": plain, "jsonl": nested, "parquet": typed}.items():
        duckdb.sql(f"COPY (SELECT {columns}) TO '{HERE}/duckdb.{extension}'")
    save_arrow(duckdb.sql(f"SELECT {typed}").to_arrow_table(), "duckdb.arrow")


def with_pandas() -> None:
    frame = pd.DataFrame(
        {
            "ward": pd.Categorical([11, None, 2]),
            "grade": pd.Categorical([0.5, 1.0, 0.5], ordered=True),
            "count": [11, 7, 2],
            "half": np.array([1, np.nan, 4], dtype=np.float16),
        }
    )
    frame.to_parquet(HERE / "pandas.parquet")
    frame.to_feather(HERE / "pandas.feather")
    # Like fastparquet's files, this one has pandas' metadata and no Arrow schema.
    table = pa.Table.from_pandas(frame)
    with pq.ParquetWriter(HERE / "pandas-only.parquet", table.schema, store_schema=False) as out:
        out.write_table(table)
        out.add_key_value_metadata(table.schema.metadata)


def with_pyarrow() -> None:
    prices = [Decimal("1.50"), None, Decimal("-100.00")]
    table = pa.table(
        {
            "short": pa.array(prices, pa.decimal32(5, 2)),
            "long": pa.array(prices, pa.decimal64(12, 2)),
            "key": pa.array([KEY.bytes, None, KEY.bytes], pa.uuid()),
            "ward": pa.array([11, None, 2]).dictionary_encode(),
        }
    )
    pq.write_table(table, HERE / "pyarrow.parquet")
    runs = pa.RunEndEncodedArray.from_arrays([2, 3], ["a", None])
    save_arrow(table.append_column("runs", runs), "pyarrow.arrow")


def save_arrow(table: pa.Table, name: str) -> None:
    with pa.ipc.new_file(HERE / name, table.schema) as out:
        out.write_table(table, max_chunksize=2)


with_polars()
with_duckdb()
with_pandas()
with_pyarrow()
