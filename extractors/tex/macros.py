"""Macros: how their arguments are read, and what they expand to."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from extractors.tex.limits import MAX_MACRO_CHARACTERS, OverLimit
from extractors.tex.reader import Reader, unbraced
from extractors.tex.source import ends_in_command

NO_VALUE = "-NoValue-"
TRUE, FALSE = r"\BooleanTrue ", r"\BooleanFalse "

_PARAMETER = re.compile(r"\\#|#([1-9#])")
_INTERNAL = re.compile(r"(\\(?:[egx]?def|let|futurelet|newcommand\*?)\s*\{?)?\\([A-Za-z]*+@[A-Za-z@]*)")


class Parameter(Struct, frozen=True):
    kind: Literal["required", "optional", "flag", "delimited", "literal", "body"]
    opening: str = ""
    closing: str = ""
    default: str = NO_VALUE


REQUIRED = Parameter("required")


class Macro(Struct, frozen=True):
    body: str
    parameters: tuple[Parameter, ...] = ()
    needs: tuple[str, ...] = ()
    """Internals without which a style file's macro would only spill its workings into the text."""

    def expansion(self, reader: Reader) -> str:
        if not self.parameters:
            return self.body.replace("##", "#")
        arguments = [found for each in self.parameters if (found := _read(each, reader)) is not None]
        pieces = [
            piece if isinstance(piece, str) else arguments[piece]
            for piece in _template(self.body)
            if isinstance(piece, str) or piece < len(arguments)
        ]
        if sum(map(len, pieces)) > MAX_MACRO_CHARACTERS:
            raise OverLimit(f"a macro expands to more than {MAX_MACRO_CHARACTERS:,} characters")
        return "".join(pieces)


def internals(body: str) -> tuple[str, ...]:
    """The commands with an `@` that `body` uses and does not define."""
    if "@" not in body:
        return ()
    found = _INTERNAL.findall(body)
    defined = {name for definer, name in found if definer} | {"@"}
    return tuple(dict.fromkeys(name for _, name in found if name not in defined))


@lru_cache(maxsize=4096)
def command_name(text: str) -> str:
    """A name for `\\csname text\\endcsname` that reads back as one command."""
    return re.sub(r"[^A-Za-z@]", lambda match: "@" + _in_letters(ord(match[0])), text) or "@empty"


def _in_letters(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:03}")


def sealed(text: str) -> str:
    """`text`, such that a letter may follow it."""
    return text + " " if "\\" in text and ends_in_command(text, len(text)) else text


@lru_cache(maxsize=1024)
def _template(body: str) -> tuple[str | int, ...]:
    pieces: list[str | int] = []
    start = 0
    for match in _PARAMETER.finditer(body):
        if match[1]:
            pieces += [sealed(body[start : match.start()]), "#" if match[1] == "#" else int(match[1]) - 1]
            start = match.end()
    return (*pieces, body[start:])


def _read(parameter: Parameter, reader: Reader) -> str | None:
    match parameter.kind:
        case "required":
            return sealed(reader.argument())
        case "optional":
            found = reader.optional(parameter.opening, parameter.closing)
            return sealed(parameter.default if found is None else found)
        case "flag":
            return TRUE if reader.take(parameter.opening) else FALSE
        case "delimited":
            return sealed(unbraced(reader.until(parameter.closing) or ""))
        case "body":
            body = reader.environment_body(parameter.closing)
            reader.push(f"\\end{{{parameter.closing}}}")
            return sealed(body)
        case "literal":
            if reader.next_token() and parameter.closing.startswith(reader.next_token()):
                reader.until(parameter.closing)
            return None


def def_parameters(text: str) -> tuple[Parameter, ...]:
    """From what stands between `\\def\\name` and the body."""
    prefix, *delimiters = (
        re.sub(r"(\\[A-Za-z@]+)\s+\Z", r"\1", part) for part in re.split(r"#[1-9]", text.removesuffix("#"))
    )
    leading = (Parameter("literal", closing=prefix.strip()),) if prefix.strip() else ()
    return leading + tuple(Parameter("delimited", closing=each) if each else REQUIRED for each in delimiters)


def latex_parameters(count: int, *defaults: str) -> tuple[Parameter, ...]:
    """From `\\newcommand`'s `[count][default]`."""
    optional = tuple(Parameter("optional", "[", "]", default) for default in defaults)
    return optional + (REQUIRED,) * (count - len(optional))


def xparse_parameters(reader: Reader, environment: str) -> tuple[Parameter, ...]:
    """From the argument specification of `\\NewDocumentCommand` or `\\NewDocumentEnvironment`."""
    parameters = []
    while reader.peek():
        letter = reader.token()
        if letter in "oOgGdDrR":
            pair = {"o": "[]", "g": "{}"}.get(letter.lower()) or (reader.argument(), reader.argument())
            default = reader.argument() if letter.isupper() else NO_VALUE
            parameters.append(Parameter("optional", pair[0], pair[1] or "]", default))
        elif letter in "st":
            parameters.append(Parameter("flag", "*" if letter == "s" else reader.argument()))
        elif letter in "mv":
            parameters.append(REQUIRED)
        elif letter == "b":
            parameters.append(Parameter("body", closing=environment))
        elif letter in ">=":
            reader.argument()
    return tuple(parameters)
