"""Where a paper's own comment or journal reference says that it was published."""

import re
from functools import cache

from chartmine.crawl.venues import Venue

_FULL_YEAR = r"(?:19|20)\d\d"
_YEAR_AFTER = re.compile(
    rf"(?:\s+(?:conference|main|oral|spotlight|poster|\d\d))*[\s,()-]*['’`]?(?P<full>{_FULL_YEAR})(?!\d)"
    r"|(?:\s?['’‘`]\s?|-?)(?P<short>[012]\d)(?![\d-]|\s*pages)"
    # After a space, two digits are a year only where they end the phrase: "NIPS 30" is a volume.
    r"|\s(?P<spaced>[12]\d)(?=\s*(?:$|[,()]|oral|spotlight|poster|main))",
    re.IGNORECASE,
)
_YEAR_BEFORE = re.compile(rf"\b({_FULL_YEAR})\s+(?:(?:IEEE|CVF|ACM|CHI)[\s/]+)*$", re.IGNORECASE)
_LINK = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!Proc)(?<!Conf)(?<!Int)(?<!vol)\.\s+|;")
# Before a venue's name, these say that this paper is not, or not yet, one of its papers.
_NOT_PUBLISHED = re.compile(
    r"submi(?:t|ssion)|reject|(?:under|in)\s+(?:\w+\s+)?(?:review|consideration|revision)|\bnot\s+accepted"
    r"|withdrawn\s+from|prepar|intended|(?:based|builds?)\s+on|follow-?\s?up|comment\s+on|response\s+to",
    re.IGNORECASE,
)
_ACCEPTED = re.compile(r"(?<!not )\b(?:accepted|to\s+appear|published|camera.ready)", re.IGNORECASE)
# Anywhere in the sentence, these name a side event or another kind of text.
_NOT_MAIN = re.compile(
    r"workshop|\bws\b|@|findings|\bdemo(?:nstration)?s?\s*(?:track|paper|session|\)|$)|tutorial|challenge"
    r"|competition|companion|extended\s+abstract|student\s+abstract|late.breaking|doctoral|symposium|\bSRW\b"
    r"|tiny\s+paper|blog\s?post|co-?located|conjunction|\b(?:template|format|style)\b",
    re.IGNORECASE,
)
_WORKSHOP_NEXT = re.compile(r"[^,]*\bworkshop", re.IGNORECASE)
# Workshops often go by their short names alone, which inner capitals give away: "NeurIPS 2023 GenBio".
_SHORT_NAME_NEXT = re.compile(
    r"[\s'’-]*\d+[\s-]+(?!ADS\b|(?i:oral|spot|high|poster|main|camera|conf))[A-Z]\w*[A-Z4]"
)
# What makes a name that of another event: SIGGRAPH Asia, CHI PLAY, Machine Learning and Applications.
_OTHER_EVENT = r"(?![a-z]|[\s-]+(?:asia|play|ea|w|and|for|systems|theory)\b)"


@cache
def _names(venue: Venue) -> re.Pattern[str]:
    spelled = (r"[\s/-]*".join(re.split("[ -]", name)) for name in sorted(venue.names, key=len, reverse=True))
    return re.compile(rf"(?<![a-z])(?:{'|'.join(spelled)}){_OTHER_EVENT}", re.IGNORECASE)


def _year(before: str, after: str) -> int | None:
    if match := _YEAR_AFTER.match(after):
        return int(match["full"]) if match["full"] else 2000 + int(match["short"] or match["spaced"])
    match = _YEAR_BEFORE.search(before)
    return int(match[1]) if match else None


def _is_published(before: str, after: str) -> bool:
    """The last verdict before the name counts: "rejected by ICML 2022, accepted at ICLR 2023"."""
    verdict = _ACCEPTED.split(before)[-1]
    own_clause = after if not _ACCEPTED.search(before) else after.partition(",")[0]
    return not _NOT_PUBLISHED.search(verdict) and not _NOT_PUBLISHED.search(own_clause)


def years_claimed(text: str, venue: Venue) -> set[int]:
    """The years in which `text` places its paper in the venue's main conference."""
    names = _names(venue)
    if not names.search(text):
        return set()
    years = set()
    sentences = _SENTENCE_END.split(_LINK.sub("", " ".join(text.split())))
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=True):
        # "ICML 2023. Workshop on ..." is one event, but "ICML 2023. Also shown at a workshop" is two.
        next_is_its_workshop = _WORKSHOP_NEXT.match(following) and not re.search(
            rf"{_FULL_YEAR}|version|also", following, re.IGNORECASE
        )
        if _NOT_MAIN.search(sentence) or next_is_its_workshop:
            continue
        for name in names.finditer(sentence):
            before, after = sentence[: name.start()], sentence[name.end() :].rstrip(".")
            if (
                (year := _year(before, after))
                and _is_published(before, after)
                and not _SHORT_NAME_NEXT.match(after)
            ):
                years.add(year)
    return years
