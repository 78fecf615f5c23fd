"""Tables as people and other tools save them: CSV in its many forms, workbooks, JSONL and Parquet."""

from chartmine.tables.cells import decoded, from_json, keyword, text_of
from chartmine.tables.reading import read_table
from chartmine.tables.records import Record, Table, converted

__all__ = ["Record", "Table", "converted", "decoded", "from_json", "keyword", "read_table", "text_of"]
