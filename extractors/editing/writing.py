"""Writes changes into a PDF. Glyphs are moved or copied, and never made, so any font will do."""

import io
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any

import pikepdf

from extractors.editing.changes import Changes, Stamp
from extractors.editing.results import UnfitError
from extractors.editing.tracing import PAGE, Clip, Ink, Showing, Site, Tracer, corners
from extractors.page import Point
from extractors.page.paths import PATH_OPERATORS
from extractors.page.state import Matrix, State, multiply

_RESOURCES = {
    "gs": "/ExtGState",
    "cs": "/ColorSpace",
    "CS": "/ColorSpace",
    "scn": "/Pattern",
    "SCN": "/Pattern",
    "Tf": "/Font",
    "Do": "/XObject",
    "sh": "/Shading",
}


def rewritten(pdf: bytes, page: int, tracer: Tracer, changes: Changes) -> bytes:
    try:
        with pikepdf.open(io.BytesIO(pdf)) as document:
            _Writer(document, document.pages[page], tracer).write(changes)
            out = io.BytesIO()
            document.save(out, deterministic_id=True, fix_metadata_version=False)
    except (pikepdf.PdfError, pikepdf.PasswordError, ZeroDivisionError) as error:
        raise UnfitError("unwritable") from error
    return out.getvalue()


def _numbers(values: Iterable[float], operator: bytes) -> bytes:
    return b" ".join([*(b"%.8f" % value for value in values), operator])


def _inverse(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f = matrix
    det = a * d - b * c
    return d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det


def _shown(showing: Showing, kept: Collection[int]) -> bytes:
    """The other glyphs become gaps, so that everything keeps its place."""
    items = (
        b"<%b>" % code.hex().encode() if code and number in kept else b"%.4f" % -width
        for number, (code, width) in enumerate(showing.items)
    )
    return b"[%b] TJ" % b" ".join(items).replace(b"> <", b"")


def _text_state(state: State) -> list[bytes]:
    values = (state.char_spacing, state.word_spacing, state.stretch * 100, state.rise)
    named = zip(values, (b"Tc", b"Tw", b"Tz", b"Ts"), strict=True)
    return [*(_numbers([value], operator) for value, operator in named), b"%d Tr" % state.text_mode]


class _Writer:
    def __init__(self, document: pikepdf.Pdf, page: pikepdf.Page, tracer: Tracer) -> None:
        self._document, self._page, self._tracer = document, page, tracer
        self._from_page = _inverse(tracer.to_page)
        self._parsed: dict[int, list[Any]] = {}

    def write(self, changes: Changes) -> None:
        patches: dict[int, dict[int, bytes]] = defaultdict(dict, {PAGE: {}})
        by_site: dict[Site, list[Ink]] = defaultdict(list)
        for ink in (ink for label in changes.erased for ink in label.inks):
            by_site[ink.site].append(ink)
        for site, inks in by_site.items():
            patches[site.stream].update(self._without(site, inks))
        for site, components in changes.colors.items():
            patches[site.stream][site.index] = self._colored(site, components)
        stamps = [line for stamp in changes.stamps for line in self._stamp(stamp)]
        contents = {stream: self._patched(stream, patch) for stream, patch in patches.items()}
        # The stamps need the page's first state, also where its saves and restores do not pair up.
        steps = ((operator == b"q") - (operator == b"Q") for operator, _ in self._tracer.operations[PAGE])
        depths = [0, *accumulate(steps)]
        saves = 1 - min(depths)
        lines = [b"q " * saves, contents.pop(PAGE), b"Q " * (saves + depths[-1]), *stamps, b""]
        self._page.obj.Contents = self._document.make_stream(b"\n".join(lines))
        for stream, content in contents.items():
            self._holder(stream).write(content)

    def _holder(self, stream: int) -> pikepdf.Object:
        return self._page.obj if stream == PAGE else self._document.get_object(stream, 0)

    def _instructions(self, stream: int) -> list[Any]:
        if stream not in self._parsed:
            self._parsed[stream] = pikepdf.parse_content_stream(self._holder(stream))
            if len(self._parsed[stream]) != len(self._tracer.operations[stream]):
                raise UnfitError("unwritable")
        return self._parsed[stream]

    def _at(self, site: Site) -> Any:
        return self._instructions(site.stream)[site.index]

    def _patched(self, stream: int, patch: dict[int, bytes]) -> bytes:
        instructions, parts, start = self._instructions(stream), [], 0
        for index in sorted(patch):
            parts += [pikepdf.unparse_content_stream(instructions[start:index]), patch[index]]
            start = index + 1
        return b"\n".join([*parts, pikepdf.unparse_content_stream(instructions[start:])])

    def _colored(self, site: Site, components: Sequence[float]) -> bytes:
        operator, operands = self._tracer.operations[site.stream][site.index]
        if len(operands) != len(components):
            device = b"k" if len(components) == len("CMYK") else b"rg"
            operator = device.upper() if operator.isupper() else device
        return _numbers(components, operator)

    def _without(self, site: Site, inks: Sequence[Ink]) -> dict[int, bytes]:
        operations = self._tracer.operations[site.stream]
        if showing := inks[0].showing:
            operator, operands = operations[site.index]
            spacing = b"%f Tw %f Tc " % tuple(operands[:2]) if operator == b'"' else b""
            start = spacing + (b"T* " if operator in (b"'", b'"') else b"")
            gone = {ink.letter.number for ink in inks if ink.letter}
            return {site.index: start + _shown(showing, set(range(len(showing.items))) - gone)}
        if not inks[0].subpath:
            return {site.index: b""}
        if operations[site.index - 1][0] in (b"W", b"W*"):
            return {site.index: b"n"}
        return {i: b"" for ink in inks for i in ink.subpath or () if operations[i][0] in PATH_OPERATORS}

    def _again(self, site: Site) -> bytes:
        """The instruction for the page's own stream, which gets the resource that it names."""
        instruction = self._at(site)
        kind = _RESOURCES.get(str(instruction.operator))
        if not kind or site.scope == PAGE:
            return pikepdf.unparse_content_stream([instruction])
        table = self._holder(site.scope).Resources.get(kind, pikepdf.Dictionary())
        operands = [
            self._page.add_resource(
                table[name], pikepdf.Name(kind), pikepdf.Name(f"/R{site.scope}_{str(name)[1:]}")
            )
            if isinstance(name, pikepdf.Name) and name in table
            else name
            for name in instruction.operands
        ]
        return pikepdf.unparse_content_stream([(operands, instruction.operator)])

    def _settings(self, ink: Ink, paint: Ink | None) -> list[bytes]:
        lines = [b"0 g 0 G", *map(self._again, ink.context.settings.values())]
        if paint:
            colors = (site for key, site in paint.context.settings.items() if key[:4] in ("fill", "line"))
            lines += [b"0 g 0 G", *map(self._again, colors)]
        return lines

    def _moved(self, matrix: Matrix, by: Point) -> Matrix:
        return multiply(multiply(matrix, (1, 0, 0, 1, *by)), self._from_page)

    def _stamp(self, stamp: Stamp) -> Iterator[bytes]:
        steps = [
            ([ink for ink, _ in group], by)
            for (_, by), group in groupby(stamp.inks, lambda pair: (pair[0].site, pair[1]))
        ]
        for is_text, run in groupby(steps, lambda step: step[0][0].showing is not None):
            if is_text:
                yield from self._text(list(run), stamp.paint)
            else:
                yield from (line for inks, by in run for line in self._drawing(inks, by, stamp.paint))

    def _text(self, steps: Sequence[tuple[list[Ink], Point]], paint: Ink | None) -> Iterator[bytes]:
        base = self._moved(steps[0][0][0].state.matrix, steps[0][1])
        yield from (b"q", _numbers(base, b"cm"), b"BT")
        for inks, by in steps:
            if showing := inks[0].showing:
                matrix = self._moved(multiply(showing.matrix, inks[0].state.matrix), by)
                yield from (*self._settings(inks[0], paint), *_text_state(inks[0].state))
                yield _numbers(multiply(matrix, _inverse(base)), b"Tm")
                yield _shown(showing, {ink.letter.number for ink in inks if ink.letter})
        yield b"ET Q"

    def _drawing(self, inks: Sequence[Ink], by: Point, paint: Ink | None) -> Iterator[bytes]:
        first = inks[0]
        yield b"q"
        for clip in first.context.clips:
            yield from self._clip(clip, by)
        yield _numbers(self._moved(first.state.matrix, by), b"cm")
        yield from self._settings(first, paint)
        instructions = self._instructions(first.site.stream)
        yield pikepdf.unparse_content_stream([instructions[i] for ink in inks for i in ink.subpath or ()])
        yield from (self._again(first.site), b"Q")

    def _clip(self, clip: Clip, by: Point) -> Iterator[bytes]:
        for operation in clip.path:
            points = corners(operation, self._moved(clip.matrix, by))
            if operation[0] == b"re":
                yield from (*map(_numbers, points, (b"m", b"l", b"l", b"l")), b"h")
            else:
                yield _numbers([value for point in points for value in point], operation[0])
        yield clip.operator + b" n"
