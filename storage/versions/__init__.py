"""Dataset versions: their rows and manifests, the lake's register of them, and reading them back."""

from storage.versions.manifest import Manifest, Mendable, VersionError
from storage.versions.reader import Version, open_version
from storage.versions.rows import Picture, QuestionRow, Row, TableRow, TripletRow

__all__ = [
    "Manifest",
    "Mendable",
    "Picture",
    "QuestionRow",
    "Row",
    "TableRow",
    "TripletRow",
    "Version",
    "VersionError",
    "open_version",
]
