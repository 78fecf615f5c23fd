"""A loopback arXiv: OAI-PMH at /oai, the search API at /api/query, and sources at /src/ID.

with ArxivServer([Paper("2401.00001", source=archive(folder))]) as arxiv:
    arxiv.faults += [Fault("/src/", "cut"), Fault("/oai", "throttle")]
    crawl(query, Settings(lake=..., **arxiv.settings))  # or a command, with arxiv.environment
"""

import gzip
import io
import re
import tarfile
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit
from xml.sax.saxutils import escape

from chartmine.crawl.client import lock_file

CC_BY = "http://creativecommons.org/licenses/by/4.0/"
ARXIV_LICENSE = "http://arxiv.org/licenses/nonexclusive-distrib/1.0/"
GROUPS = ("cs", "econ", "eess", "math", "q-bio", "q-fin", "stat")
PHYSICS = ("astro-ph", "cond-mat", "gr-qc", "hep-ph", "hep-th", "physics", "quant-ph")


def archive(folder):
    """A folder as a gzipped tar."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for path in sorted(folder.iterdir()):
            tar.add(path, path.name)
    return gzip.compress(packed.getvalue(), mtime=0)


def lone_tex(caption):
    """A gzipped .tex file with one figure, which has nothing to render."""
    figure = rf"\begin{{figure}}\caption{{{caption}}}\end{{figure}}"
    return gzip.compress(
        rf"\documentclass{{article}}\begin{{document}}{figure}\end{{document}}".encode(), mtime=0
    )


@dataclass
class Paper:
    id: str
    source: bytes | None = None
    """Of the newest version. Bytes that begin with %PDF make a PDF-only paper. Default: a small .tex file."""
    title: str = "A paper"
    authors: str = "A. Author and B. Author"
    categories: str = "cs.CV"
    submitted: date = date(2024, 1, 10)
    changed: date | None = None
    """Default: the day of submission."""
    version: int = 1
    license: str | None = CC_BY
    comments: str | None = None
    journal_ref: str | None = None
    withdrawn: bool = False
    hidden: bool = False
    """The source gives a 403."""
    flags: str = ""
    """More of arXivRaw's `source_type`."""
    deleted: bool = False

    @property
    def datestamp(self):
        return self.changed or self.submitted

    @property
    def sets(self):
        names = [category.split(".") for category in self.categories.split()]
        return [":".join([parts[0] if parts[0] in GROUPS else "physics", *parts]) for parts in names]


@dataclass
class Fault:
    """Spoils the next `times` requests whose path and query hold `where`."""

    where: str
    kind: str
    """throttle (503), rate (429), broken (500), forbidden (403), cut, expired (a bad token inside a 200),
    error (another error inside a 200), invalid (a search's 400),
    redirect (to `body`), or reply (`body` with a 200)."""
    times: int = 1
    retry_after: str | None = "0"
    body: bytes = b""


@dataclass
class Request:
    path: str
    params: dict
    user_agent: str
    at: float = field(default_factory=time.monotonic)


def _tag(name, text):
    return f"<{name}>{escape(text)}</{name}>" if text else ""


def _record(paper):
    header = _tag("identifier", f"oai:arXiv.org:{paper.id}") + _tag("datestamp", str(paper.datestamp))
    header += "".join(_tag("setSpec", name) for name in paper.sets)
    if paper.deleted:
        return f'<record><header status="deleted">{header}</header></record>'
    versions = ""
    for number in range(1, paper.version + 1):
        day = paper.submitted if number == 1 else paper.datestamp
        flags = paper.flags + "I" * paper.withdrawn if number == paper.version else ""
        versions += (
            f'<version version="v{number}"><date>{day:%a, %d %b %Y} 12:00:00 GMT</date><size>1kb</size>'
            f"{_tag('source_type', flags)}</version>"
        )
    fields = ("title", "authors", "categories", "comments", "journal_ref", "license")
    rest = "".join(_tag(name.replace("_", "-"), getattr(paper, name)) for name in fields)
    return (
        f'<record><header>{header}</header><metadata><arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/">'
        f"{_tag('id', paper.id)}{versions}{rest}</arXivRaw></metadata></record>"
    )


def _entry(paper):
    authors = "".join(
        f"<author>{_tag('name', name)}</author>" for name in re.split(", | and ", paper.authors)
    )
    return (
        f"<entry><id>http://arxiv.org/abs/{paper.id}v{paper.version}</id>{_tag('title', paper.title)}"
        f"<published>{paper.submitted}T12:00:00Z</published><updated>{paper.datestamp}T12:00:00Z</updated>{authors}"
        + _tag("arxiv:comment", paper.comments)
        + _tag("arxiv:journal_ref", paper.journal_ref)
        + "".join(f'<category term="{name}"/>' for name in paper.categories.split())
        + "</entry>"
    )


def _words(text):
    return " " + " ".join(re.findall(r"\w+", (text or "").lower())) + " "


def _matches(paper, tokens):
    """Reads a search from the left, up to the bracket that closes it."""
    fields = {"ti": paper.title, "au": paper.authors, "co": paper.comments, "jr": paper.journal_ref}
    fields |= {"cat": paper.categories, "all": " ".join(filter(None, fields.values()))}
    result, operator = False, "OR"
    for token in tokens:
        if token == ")":
            break
        if token in ("AND", "OR", "ANDNOT"):
            operator = token
            continue
        name, _, value = token.partition(":")
        if token == "(":
            holds = _matches(paper, tokens)
        elif name == "submittedDate":
            first, last = re.findall(r"\d+", value)
            holds = first <= f"{paper.submitted:%Y%m%d}1200" <= last
        else:
            holds = _words(value) in _words(fields[name])
        result = {"AND": result and holds, "OR": result or holds, "ANDNOT": result and not holds}[operator]
    return result


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_GET(self):
        arxiv, url = self.server.arxiv, urlsplit(self.path)
        request = Request(unquote(url.path), dict(parse_qsl(url.query)), self.headers.get("User-Agent", ""))
        arxiv.requests.append(request)
        arxiv.on_request(request)
        fault = next((f for f in arxiv.faults if f.times > 0 and f.where in unquote(self.path)), None)
        if fault:
            fault.times -= 1
        cut = fault and fault.kind == "cut"
        status, headers, body = arxiv.spoil(fault) if fault and not cut else arxiv.answer(request)
        self.send_response(status)
        # Like arXiv, it does not say in advance how long a reply is.
        for name, value in {**headers, "Transfer-Encoding": "chunked", "Connection": "close"}.items():
            self.send_header(name, value)
        self.end_headers()
        chunks = (b"%x\r\n%s\r\n" % (len(body), body) if body else b"") + b"0\r\n\r\n"
        try:
            self.wfile.write(chunks[: len(chunks) // 2] if cut else chunks)
        except ConnectionError:
            self.close_connection = True


class ArxivServer:
    def __init__(self, papers=(), *, page_size=100, today=None, port=0):
        """`papers`, `faults` and `today` may be changed while it runs."""
        self.papers = list(papers)
        self.page_size = page_size
        self.today = today or datetime.now(UTC).date()
        self.reach = 10_000
        """How far a search can be paged."""
        self.faults = []
        self.requests = []
        self.on_request = lambda request: None
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.arxiv = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        for service in ("arxiv_url", "dblp_url"):
            lock_file(self.settings[service]).unlink(missing_ok=True)

    @property
    def settings(self):
        return {
            "arxiv_url": self.url,
            "arxiv_oai_url": f"{self.url}/oai",
            "arxiv_api_url": f"{self.url}/api/query",
            "arxiv_delay": 0,
            "dblp_url": f"{self.url}/sparql",
            "dblp_delay": 0,
            "contact": "tests@example.org",
        }

    @property
    def environment(self):
        return {f"CHARTMINE_{name.upper()}": str(value) for name, value in self.settings.items()}

    @property
    def downloads(self):
        """The ids, with their versions, whose sources were asked for."""
        return [r.path.removeprefix("/src/") for r in self.requests if r.path.startswith("/src/")]

    def spoil(self, fault):
        if fault.kind == "expired":
            return self._error("badResumptionToken", "The token has expired.")
        if fault.kind == "error":
            return self._error("badArgument", "The request is not valid.")
        if fault.kind == "invalid":
            return self._search_error(400, "Invalid query string")
        if fault.kind == "redirect":
            return 301, {"Location": fault.body.decode()}, b""
        if fault.kind == "reply":
            return 200, {}, fault.body
        status = {"throttle": 503, "rate": 429, "broken": 500, "forbidden": 403}[fault.kind]
        waits = status in (429, 503) and fault.retry_after
        return status, {"Retry-After": fault.retry_after} if waits else {}, b""

    def answer(self, request):
        if request.path == "/oai":
            listing = request.params.get("verb") == "ListRecords"
            return self._list(request.params) if listing else self._get(request.params)
        if request.path == "/api/query":
            return self._search(request.params)
        return self._source(request.path.removeprefix("/src/"))

    def _find(self, paper_id):
        return next((paper for paper in self.papers if paper.id == paper_id), None)

    def _oai(self, content):
        body = (
            '<?xml version="1.0" encoding="UTF-8"?><OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
            f"<responseDate>{self.today}T04:00:00Z</responseDate><request>{self.url}/oai</request>{content}</OAI-PMH>"
        )
        return 200, {"Content-Type": "text/xml"}, body.encode()

    def _error(self, code, message):
        return self._oai(f'<error code="{code}">{message}</error>')

    def _get(self, params):
        if set(params) != {"verb", "identifier", "metadataPrefix"} or params["metadataPrefix"] != "arXivRaw":
            return self._error("badArgument", "Wrong parameters.")
        paper = self._find(params["identifier"].removeprefix("oai:arXiv.org:"))
        if not paper:
            return self._error("idDoesNotExist", "No such paper.")
        return self._oai(f"<GetRecord>{_record(paper)}</GetRecord>")

    def _list(self, params):
        resumed = "resumptionToken" in params
        if resumed:
            if len(params) > 2:
                return self._error("badArgument", "A token comes alone.")
            params = dict(parse_qsl(unquote(params["resumptionToken"])))
        wanted, start = params.get("set", ""), params.get("from", "2005-09-16")
        if params.get("metadataPrefix") != "arXivRaw" or start < "2005-09-16":
            return self._error("badArgument", "Wrong parameters.")
        if wanted.startswith("physics:") and wanted.split(":")[1] not in PHYSICS:
            return self._error("badArgument", "Set does not exist")
        papers = [
            paper
            for paper in sorted(self.papers, key=lambda paper: (paper.datestamp, paper.id))
            if start <= str(paper.datestamp) <= params.get("until", "9999")
            and (not wanted or any(f"{name}:".startswith(f"{wanted}:") for name in paper.sets))
        ]
        skip = int(params.get("skip", 0))
        end = skip + self.page_size
        if not papers[skip:end]:
            return self._error("noRecordsMatch", "The list is empty.")
        token = quote(urlencode({**params, "skip": end})) if end < len(papers) else ""
        more = f"<resumptionToken>{token}</resumptionToken>" if token or resumed else ""
        return self._oai(f"<ListRecords>{''.join(map(_record, papers[skip:end]))}{more}</ListRecords>")

    def _search(self, params):
        tokens = re.findall(r'[()]|\w+:"[^"]*"|\w+:\[[^]]*]|[^\s()]+', params.get("search_query", ""))
        ids = [re.sub(r"v\d+$", "", name) for name in params.get("id_list", "").split(",") if name]
        papers = [
            paper
            for paper in self.papers
            if not paper.deleted
            and (not ids or paper.id in ids)
            and (not tokens or _matches(paper, iter(tokens)))
        ]
        start = int(params.get("start", 0))
        size = int(params.get("max_results", 10))
        if start + size > self.reach:
            return self._search_error(500, "Internal server error")
        page = papers[start : start + min(size, self.page_size)]
        body = (
            '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
            'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
            f"<opensearch:totalResults>{len(papers)}</opensearch:totalResults>"
            f"<opensearch:startIndex>{start}</opensearch:startIndex>{''.join(map(_entry, page))}</feed>"
        )
        return 200, {"Content-Type": "application/atom+xml"}, body.encode()

    def _search_error(self, status, message):
        entry = f"<entry><id>https://arxiv.org/api/errors</id>{_tag('summary', message)}</entry>"
        body = f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>'
        return status, {"Content-Type": "application/atom+xml"}, body.encode()

    def _source(self, name):
        paper_id, number = re.fullmatch(r"(.*?)(?:v(\d+))?", name).groups()
        paper, page = self._find(paper_id), {"Content-Type": "text/html"}
        if not paper or paper.deleted or int(number or 1) > paper.version:
            return 404, page, b"<!DOCTYPE html><h1>Not found</h1>"
        version = int(number or paper.version)
        if paper.withdrawn and version == paper.version:
            return 404, page, b"<!DOCTYPE html><h1>This version has been withdrawn</h1>"
        if paper.hidden:
            return 403, page, b"<!DOCTYPE html><h1>The source is not public</h1>"
        body = (version == paper.version and paper.source) or lone_tex(f"Of {paper_id}, version {version}.")
        return (
            200,
            {"Content-Type": "application/pdf" if body.startswith(b"%PDF") else "application/gzip"},
            body,
        )
