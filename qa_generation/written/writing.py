"""Puts briefs to a writer, all at once."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from qa_generation.written.briefs import Brief, request_for
from qa_generation.written.drafts import Reply, read_reply
from qa_generation.written.plain import plain_requests, read_plain
from storage.records.failures import Problem
from vision_models import Model


def write(briefs: Sequence[Brief], writer: Model, seed: object) -> list[tuple[Brief, Reply | Problem]]:
    """A plain brief is divided into one for each question. A `Problem` is a call that brought no reply."""
    asked = []
    for brief in briefs:
        if brief.plain:
            asked += [
                (replace(brief, formats=Counter([form])), one) for form, one in plain_requests(brief, seed)
            ]
        else:
            asked.append((brief, request_for(brief)))
    replies: list[tuple[Brief, Reply | Problem]] = []
    for (brief, _), response in zip(asked, writer.ask([request for _, request in asked]), strict=True):
        if isinstance(response, Problem):
            replies.append((brief, response))
        else:
            replies.append(
                (brief, read_plain(response, *brief.formats) if brief.plain else read_reply(response))
            )
    return replies
