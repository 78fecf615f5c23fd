"""EPS and PostScript to PDF, with Ghostscript."""

import re
import tempfile
from pathlib import Path

from extractors.programs import GHOSTSCRIPT, run
from storage.records.failures import Cause, Refusal

DOS_EPS = b"\xc5\xd0\xd3\xc6"
"""Starts an EPS file that is wrapped together with a preview."""

_BOUNDING_BOX = re.compile(rb"%%BoundingBox:(?:[ \t]*-?[\d.]{1,20}\b){4}")
_OPTIONS = (
    *("-dSAFER", "-dBATCH", "-dNOPAUSE", "-q", "-sDEVICE=pdfwrite", "-dEPSCrop", "-dAutoRotatePages=/None"),
    # No date or random id, so that the same file always gives the same bytes.
    *("-dOmitInfoDate", "-dOmitID", "-dOmitXMP"),
    # Embedded pictures, such as heat maps, stay lossless.
    *("-dAutoFilterColorImages=false", "-dColorImageFilter=/FlateEncode"),
    *("-dAutoFilterGrayImages=false", "-dGrayImageFilter=/FlateEncode"),
    # The standard fonts too, so that the pixels do not depend on the fonts of whoever opens the PDF.
    *("-sOutputFile=graphic.pdf", "-c", "<</NeverEmbed []>> setdistillerparams", "-f", "graphic.eps"),
)


def postscript_to_pdf(postscript: bytes, scratch: Path | None) -> bytes:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        work = Path(name)
        (work / "graphic.eps").write_bytes(_encapsulated(postscript))
        finished = run(GHOSTSCRIPT, _OPTIONS, work=work)
        if finished.status or not (work / "graphic.pdf").exists():
            error = re.search(r"Error: (/\w+ in [-\w.]+)", finished.output)
            raise Refusal(Cause.BAD_GRAPHIC, f"Ghostscript failed: {error[1] if error else 'no page'}")
        return (work / "graphic.pdf").read_bytes()


def _encapsulated(postscript: bytes) -> bytes:
    """TeX crops any PostScript to its bounding box, but Ghostscript only what calls itself EPS."""
    if postscript.startswith(DOS_EPS) or re.match(rb"%!PS-Adobe-\S+ EPSF", postscript):
        return postscript
    postscript = postscript[max(0, postscript.find(b"%!")) :]
    box = _BOUNDING_BOX.search(postscript)
    return b"%!PS-Adobe-3.0 EPSF-3.0\n" + box[0] + b"\n%%EndComments\n" + postscript if box else postscript
