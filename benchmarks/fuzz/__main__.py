"""python -m benchmarks.fuzz TARGET [--seconds N] [--folder DIR]"""

import argparse
import importlib
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import atheris  # type: ignore[import-not-found, import-untyped, unused-ignore]

from benchmarks.fuzz.watch import Watch

# The modules whose coverage guides each target.
_TARGETS = {
    "tex": ["extractors"],
    "archives": ["extractors", "tarfile", "zipfile", "gzip"],
    "answers": ["qa_generation"],
}
_LONGEST_INPUT = 16_384  # bytes


def main() -> None:
    parser = argparse.ArgumentParser(description="Fuzz a parser, going on past each finding.")
    parser.add_argument("target", choices=_TARGETS)
    parser.add_argument("--seconds", type=int, default=600, help="of CPU time; 0 only retries the findings")
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path(tempfile.gettempdir(), "chartmine-fuzz"),
        help="keeps inputs and findings",
    )
    options = parser.parse_args()
    folder = options.folder.resolve() / options.target
    corpus, findings = folder / "corpus", folder / "findings"
    for path in (corpus, findings):
        path.mkdir(parents=True, exist_ok=True)
    for name in _TARGETS[options.target]:
        sys.modules.pop(name, None)
    with atheris.instrument_imports(include=_TARGETS[options.target]):
        target = importlib.import_module(f"benchmarks.fuzz.{options.target}")
    watch = Watch(target.check, folder)
    saved = sorted(findings.iterdir())
    failing = [path for path in saved if watch.fault(path.read_bytes())]
    print(f"{len(failing)} of {len(saved)} saved findings still fail", flush=True)
    if not options.seconds:
        sys.exit(bool(failing))

    for index, seed in enumerate(target.seeds()):
        (corpus / f"seed-{index}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in token[:64]) for token in target.tokens() if token)
    (folder / "tokens").write_text("".join(f'"{token}"\n' for token in escaped))
    faults: Counter[str | None] = Counter()
    start = time.process_time()

    def attempt(data: bytes) -> None:
        fault = watch.fault(data)
        faults[fault] += 1
        if fault and (not (path := findings / fault).exists() or len(data) < path.stat().st_size):
            path.write_bytes(data)
        if (spent := time.process_time() - start) >= options.seconds:
            kinds = {kind: count for kind, count in faults.items() if kind}
            print(f"{spent:.0f} CPU seconds, {faults.total():,} executions, findings: {kinds}", flush=True)
            os._exit(bool(kinds))  # libFuzzer itself can stop only by the wall clock.

    flags = [f"-dict={folder / 'tokens'}", f"-max_len={_LONGEST_INPUT}", "-timeout=3600", "-rss_limit_mb=0"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
