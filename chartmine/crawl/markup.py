"""XML from a service, which is not trusted."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from chartmine.crawl.client import Reply
from chartmine.errors import CrawlError


def parse_xml(reply: Reply, service: str, *, explained: bool = False) -> Element:
    """A DTD is refused, and with it entity bombs and external entities. `explained`: the body says what failed."""
    if reply.status != 200 and not explained:
        raise CrawlError(f"{service} answered HTTP {reply.status}")
    try:
        return fromstring(reply.body, forbid_dtd=True)
    except DefusedXmlException as error:
        raise CrawlError(f"{service} sent a web page or XML with a DTD, which is refused") from error
    except (ParseError, LookupError, ValueError) as error:
        raise CrawlError(f"{service} sent something other than XML: {error}") from error


def text_of(element: Element, path: str) -> str | None:
    """On one line. None if it is missing or empty."""
    return " ".join(element.findtext(path, "").split()) or None
