"""Writes the typed fixtures with PyArrow, so that the readers are held to another's writer."""

from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
TABLE = pa.table(
    {
        "dose": [1.5, None, -2.25, 0.0],
        "visits": pa.array([3, 0, None, 250], pa.uint8()),
        "price": [Decimal("0.10"), Decimal("-7.25"), None, Decimal("12.00")],
        "smoker": [True, False, None, True],
        "city": pa.array(["Zürich", None, 'Oslo, "N"', "Zürich"]).dictionary_encode(),
        "day": [date(2024, 2, 29), date(1969, 12, 31), None, date(2024, 2, 29)],
        "seen": [datetime(2024, 2, 29, 8, 30, tzinfo=UTC), None, None, None],
        "words": [["b", "a", "b"], [], None, ["c", None]],
        "counts": pa.array(
            [[("y", 2.0), ("x", 0.5)], None, [], [("x", None), ("z", 1.0)]],
            pa.map_(pa.string(), pa.float64()),
        ),
        "fields": [{"y": 2, "x": 0.5}, None, {}, {"z": 1}],
        "nested": [[[1]], None, None, None],
    }
)

pq.write_table(TABLE, HERE / "dictionary.parquet", compression="snappy", store_schema=False)
pq.write_table(
    TABLE,
    HERE / "plain.parquet",
    compression="zstd",
    store_schema=False,
    use_dictionary=False,
    data_page_version="2.0",
    row_group_size=3,
)
for codec in ("gzip", "brotli", "lz4"):
    pq.write_table(TABLE, HERE / f"{codec}.parquet", compression=codec, store_schema=False)
pq.write_table(
    TABLE.set_column(4, "city", TABLE["city"].cast(pa.string())),
    HERE / "delta.parquet",
    compression="none",
    store_schema=False,
    use_dictionary=False,
    store_decimal_as_integer=True,
    column_encoding={
        "dose": "BYTE_STREAM_SPLIT",
        "visits": "DELTA_BINARY_PACKED",
        "price": "BYTE_STREAM_SPLIT",
        "smoker": "RLE",
        "city": "DELTA_BYTE_ARRAY",
        "seen": "DELTA_BINARY_PACKED",
        "words.list.element": "DELTA_LENGTH_BYTE_ARRAY",
    },
)
ZSTD = pa.ipc.IpcWriteOptions(compression="zstd")
with pa.ipc.new_file(HERE / "file.arrow", TABLE.schema, options=ZSTD) as writer:
    writer.write_table(TABLE)
with pa.ipc.new_stream(HERE / "stream.arrows", TABLE.schema) as writer:
    writer.write_table(TABLE, max_chunksize=3)
