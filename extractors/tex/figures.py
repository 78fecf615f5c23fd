"""From the pages that a paper's documents built to its figures, each with its caption and context."""

import re
from collections.abc import Iterator

from extractors.outline import Break, Drawing, FoundFigure
from extractors.tex.layout import figure_body
from extractors.tex.limits import MAX_PARAGRAPH_CHARACTERS
from extractors.tex.machine import Machine
from extractors.tex.nodes import Box, Caption, Node, Target, flat_text, leaves
from extractors.tex.ownership import Captioned, captioned_figures
from extractors.tex.references import References
from extractors.tex.source import PAR
from storage.records.failures import Cause, Problem

_DRAWN_LABEL = re.compile(r"\\label\s*\{([^{}]{1,200})\}|(?:legend|colorbar) to name\s*=\s*\{?([\w:.-]+)")
_NODE_TEXT = re.compile(r"\bnode\b(?:\s|\[[^\[\]]{0,500}\]|at|\([^()]{0,40}\)){0,20}\{\s*(\w{1,3})\s*\}\s*;")
"""A letter or number drawn in a circle or a box."""
_CUT = f"is cut at {MAX_PARAGRAPH_CHARACTERS:,} characters"


def found_figures(documents: list[Machine]) -> tuple[FoundFigure, ...]:
    """A paragraph may cite a figure of another document."""
    owned = [captioned_figures(each.page, each.scope.value("columnwidth")) for each in documents]
    captioned = [figure for figures in owned for figure in figures]
    for figure in captioned:
        for panel in _panels(figure):
            panel.target.parent = figure.caption.target
    targets = [figure.caption.target for figure in captioned]
    contexts: list[dict[str, bool]] = [{} for _ in captioned]
    resolvers: list[References] = []
    for document, figures in zip(documents, owned, strict=True):
        own = range(len(resolvers), len(resolvers) + len(figures))
        references = References(_labels(document, documents), targets, own)
        resolvers += [references] * len(figures)
        for paragraph in "".join(_running_text(document.page.nodes)).split(PAR):
            if cited := references.cited(paragraph):
                text = references.text(paragraph)
                for position in cited:
                    contexts[position][text] = len(paragraph) > MAX_PARAGRAPH_CHARACTERS
    return tuple(map(_figure, captioned, contexts, resolvers))


def _labels(document: Machine, documents: list[Machine]) -> dict[str, Target]:
    """Its own, those inside its drawings, and those that `\\externaldocument` brings in under a prefix."""
    labels = {}
    for prefix in dict.fromkeys(document.scope.body("cm@externals").split(",")[:-1][: len(documents)]):
        for other in documents:
            if other is not document:
                labels.update({prefix + key: target for key, target in other.labels.items()})
    for node in leaves(document.page.nodes):
        if isinstance(node, Drawing):
            for plot, legend in _DRAWN_LABEL.findall(node.tex):
                labels[plot or legend] = Target("plot" if plot else "legend")
    return labels | document.labels


def _panels(figure: Captioned) -> list[Caption]:
    captions = (node for node in leaves(figure.body.nodes) if isinstance(node, Caption))
    return [caption for caption in captions if caption.target.kind == "subfigure"]


def _running_text(nodes: list[Node]) -> Iterator[str]:
    """The document's text without its floats and tables."""
    for node in nodes:
        if isinstance(node, str):
            yield node
        elif isinstance(node, Box) and node.kind == "plain":
            yield from _running_text(node.nodes)
        elif isinstance(node, Break):
            yield " "
        elif isinstance(node, Drawing):
            yield _lettering(node)


def _lettering(drawing: Drawing) -> str:
    words = _NODE_TEXT.findall(drawing.tex) if len(drawing.tex) < MAX_PARAGRAPH_CHARACTERS else []
    return words[0] if len(words) == drawing.tex.count("node") == 1 else ""


def _source(caption: Caption) -> str:
    nodes = leaves(caption.text.nodes if caption.text else [])
    return flat_text([_lettering(node) if isinstance(node, Drawing) else node for node in nodes])


def _figure(figure: Captioned, context: dict[str, bool], references: References) -> FoundFigure:
    """`context` tells of each paragraph whether it was cut."""
    captions = [figure.caption, *_panels(figure)]
    number = references.text(figure.caption.target.number)
    problems = [node for node in leaves(figure.body.nodes) if isinstance(node, Problem)]
    if any(len(_source(caption)) > MAX_PARAGRAPH_CHARACTERS for caption in captions):
        problems.append(Problem(Cause.OVER_LIMIT, f"a caption of figure {number} {_CUT}"))
    if any(context.values()):
        problems.append(Problem(Cause.OVER_LIMIT, f"a paragraph that cites figure {number} {_CUT}"))
    return FoundFigure(
        number=number,
        labels=tuple(dict.fromkeys(label for caption in captions for label in caption.target.labels)),
        caption=references.text(_source(figure.caption)),
        context=tuple(context),
        body=figure_body(figure.body, references),
        problems=tuple(dict.fromkeys(problems)),
    )
