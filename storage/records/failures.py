"""What was not done, and why."""

from enum import StrEnum

from msgspec import Struct


class Cause(StrEnum):
    BAD_ARCHIVE = "bad_archive"
    PDF_ONLY = "pdf_only"
    EMPTY_SOURCE = "empty_source"
    NO_MAIN_FILE = "no_main_file"
    UNSAFE_PATH = "unsafe_path"
    MISSING_FILE = "missing_file"
    INPUT_LOOP = "input_loop"
    OVER_LIMIT = "over_limit"
    BAD_GRAPHIC = "bad_graphic"
    TEX_ERROR = "tex_error"
    NO_GRAPHIC = "no_graphic"
    MISSING_PROGRAM = "missing_program"
    MISSING_MODEL = "missing_model"
    MODEL_ERROR = "model_error"
    MODEL_UNAVAILABLE = "model_unavailable"
    DEFERRED = "deferred"
    BAD_JSON = "bad_json"
    BAD_FORM = "bad_form"
    TRUNCATED = "truncated"
    REFUSED = "refused"
    CRASH = "crash"
    TIMEOUT = "timeout"
    INTERNAL_ERROR = "internal_error"


class Problem(Struct, frozen=True):
    """A failure as the code that met it knows it. The pipeline adds the paper, figure and stage."""

    cause: Cause
    message: str


class Refusal(Exception):
    """Raised when a whole paper, figure or graphic cannot be processed, for a reason that has a name."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(cause, message)
        self.problem = Problem(cause, message)

    def __str__(self) -> str:
        return self.problem.message


class Failure(Struct, frozen=True):
    paper_id: str
    figure_id: str | None
    stage: str
    cause: Cause
    message: str


class Abstention(Struct, frozen=True):
    """Something left unsaid on purpose, because it could not be said for sure."""

    paper_id: str
    figure_id: str
    graphic_id: str | None
    stage: str
    reason: str
    detail: str | None = None
