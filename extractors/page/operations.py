"""Splits a content stream into operators and their operands."""

import re
from typing import Any

from playa.document import Document
from playa.parser import ObjectParser
from playa.pdftypes import InlineImage, PSKeyword

Operation = tuple[bytes, list[Any]]

_NUMBER = rb"[+-]?(?:\d++\.?\d*+|\.\d++)"
# `BI` starts an inline image, whose data could look like anything.
_NUMERIC_RUN = re.compile(rb"(?:\s*+(?:%b\s++)*+(?!BI)[A-Za-z][A-Za-z*]{0,2}+(?=\s))++" % _NUMBER)
_NUMERIC_OPERATION = re.compile(rb"([^A-Za-z]*+)(\S++)")


def operations_of(content: bytes, document: Document) -> list[Operation]:
    """Most of a chart is operations on numbers alone. Runs of those are split in bulk, and playa parses the rest."""
    operations: list[Operation] = []
    operands: list[Any] = []
    parser = ObjectParser(content, document)
    for _, token in parser:
        if type(token) is PSKeyword:
            operations.append((token.name, operands))
            operands = []
            if run := _NUMERIC_RUN.match(content, parser.tell()):
                found = _NUMERIC_OPERATION.findall(content, *run.span())
                operations += [(operator, [*map(float, numbers.split())]) for numbers, operator in found]
                parser.seek(run.end())
        elif type(token) is InlineImage:
            operations.append((b"EI", [token]))
        else:
            operands.append(token)
    return operations
