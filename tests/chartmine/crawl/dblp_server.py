"""DBLP beside the loopback arXiv, at /sparql. A real SPARQL engine answers, over a graph in DBLP's schema."""

import json
from dataclasses import dataclass

from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from tests.chartmine.crawl.arxiv_server import ArxivServer


@dataclass
class Publication:
    title: str
    authors: tuple[str, ...] = ("Mia Roth",)
    stream: str = "conf/cvpr"
    booktitle: str = "CVPR"
    year: int = 2023
    held: int | None = None
    issue: str | None = None
    link: str = "https://doi.org/10.1109/1"
    role: str = "Author"

    def turtle(self, key):
        facts = [
            f"dblp:title {json.dumps(self.title, ensure_ascii=False)}",
            f"dblp:publishedInStream <https://dblp.org/streams/{self.stream}>",
            f'dblp:publishedIn "{self.booktitle}"',
            f'dblp:yearOfPublication "{self.year}"^^xsd:gYear',
            f"dblp:documentPage <{self.link}>",
            self.held and f'dblp:yearOfEvent "{self.held}"^^xsd:gYear',
            self.issue and f'dblp:publishedInJournalVolumeIssue "{self.issue}"',
            *(
                f'dblp:hasSignature [ a dblp:{self.role}Signature ; dblp:signatureDblpName "{name}" ]'
                for name in self.authors
            ),
        ]
        return f"<https://dblp.org/rec/{self.stream}/{key}> {' ; '.join(filter(None, facts))} .\n"


class Catalogues(ArxivServer):
    def __init__(self, papers=(), publications=(), **options):
        super().__init__(papers, **options)
        prefixes = "@prefix dblp: <https://dblp.org/rdf/schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> ."
        self._graph = Store()
        self._graph.load(
            prefixes + "".join(p.turtle(n) for n, p in enumerate(publications)), RdfFormat.TURTLE
        )

    def answer(self, request):
        if request.path != "/sparql":
            return super().answer(request)
        results = self._graph.query(request.params["query"]).serialize(format=QueryResultsFormat.JSON)
        return 200, {"Content-Type": "application/sparql-results+json"}, results

    def asked(self, path):
        return [request.params for request in self.requests if request.path == path]
