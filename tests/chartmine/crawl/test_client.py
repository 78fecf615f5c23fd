import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise

import pytest

from chartmine.crawl.client import Client, RequestFailed, TooLarge
from chartmine.errors import CrawlError
from tests.chartmine.crawl.arxiv_server import Fault, Paper

SOURCE = "/src/2401.00001"


def get(arxiv, delay=0, contact="me@example.org", **options):
    arxiv.papers = [Paper("2401.00001", source=b"\x1f\x8b" + bytes(100))]
    with Client("arXiv", arxiv.url, delay, contact) as client:
        return client.get(arxiv.url + SOURCE, **options)


def gaps(arxiv):
    return [after.at - before.at for before, after in pairwise(arxiv.requests)]


def test_threads_and_processes_share_one_pace(arxiv):
    script = (
        "import sys; from chartmine.crawl.client import Client\n"
        "client = Client('arXiv', sys.argv[1], 0.1, 'me@example.org'); print(flush=True)\n"
        "for _ in range(3): client.get(sys.argv[1] + '/src/none')"
    )
    with subprocess.Popen([sys.executable, "-c", script, arxiv.url], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with ThreadPoolExecutor(3) as threads:
            list(threads.map(lambda _: get(arxiv, 0.1), range(3)))
    assert len(arxiv.requests) == 6
    assert min(gaps(arxiv)) >= 0.1


@pytest.mark.parametrize("kind", ["throttle", "rate"])
def test_retry_after_is_obeyed(arxiv, kind):
    arxiv.faults = [Fault(SOURCE, kind, retry_after="1")]
    assert get(arxiv).status == 200
    assert gaps(arxiv)[0] >= 1


def test_a_long_pause_given_as_a_date_ends_the_crawl(arxiv):
    tomorrow = format_datetime(datetime.now(UTC) + timedelta(1), usegmt=True)
    arxiv.faults = [Fault(SOURCE, "rate", retry_after=tomorrow)]
    with pytest.raises(CrawlError, match="pause"):
        get(arxiv)


def test_waits_double_and_lasting_throttling_stops_more_than_one_request(arxiv):
    arxiv.faults = [Fault(SOURCE, "throttle", times=9, retry_after="soon")]
    with pytest.raises(CrawlError) as raised:
        get(arxiv, 0.02)
    assert not isinstance(raised.value, RequestFailed)
    assert all(gap >= least for gap, least in zip(gaps(arxiv), [0.02, 0.04, 0.08, 0.16], strict=True))


def test_a_redirect_keeps_the_pace(arxiv):
    arxiv.faults = [Fault(SOURCE, "redirect", body=SOURCE.encode())]
    assert get(arxiv, 0.1).status == 200
    assert gaps(arxiv)[0] >= 0.1


def test_a_cut_reply_is_fetched_again_whole(arxiv):
    arxiv.faults = [Fault(SOURCE, "cut", times=2)]
    assert get(arxiv, raw=True).body == arxiv.papers[0].source


def test_a_reply_past_the_cap_is_refused_once(arxiv):
    with pytest.raises(TooLarge):
        get(arxiv, max_bytes=101)
    assert len(arxiv.requests) == 1


def test_the_contact_is_sent_and_its_absence_is_pointed_out(arxiv, caplog):
    get(arxiv)
    assert "mailto:me@example.org" in arxiv.requests[0].user_agent
    assert not caplog.text
    get(arxiv, contact=None)
    assert "CHARTMINE_CONTACT" in caplog.text


def test_no_network_is_not_retried():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with Client("arXiv", url, 3, None) as client, pytest.raises(CrawlError, match="cannot reach arXiv"):
            client.get(url)
    assert client.requests == 1
