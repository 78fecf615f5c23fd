"""Peak memory and time of exporting a large lake: `python -m benchmarks.export [FIGURES [QUESTIONS_EACH]]`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_LIMIT_GB = 2.0


def main(figures: int = 200_000, questions_each: int = 5) -> None:
    with tempfile.TemporaryDirectory(prefix="chartmine-") as folder:
        lake = str(Path(folder, "lake"))
        # A child starts with its parent's peak, so the lake is built in a process of its own.
        subprocess.run(
            [sys.executable, "-m", "benchmarks.big_lake", lake, str(figures), str(questions_each)], check=True
        )
        flags = ["--include-unreviewed", "--include-unlicensed", "--hide-test-keys", "--json", "--lake", lake]
        peaks = []
        # The second finds the splits stored, and compares its keys with those of the first.
        for name in ("first", "second"):
            started = time.perf_counter()
            command = [sys.executable, "-m", "chartmine", "export", name, *flags]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                assert process.stdout
                printed = process.stdout.read()
                _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit("the export failed")
            done = json.loads(printed)
            peaks.append(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9)
            shown = sum(count["figures"] for count in done["splits"].values())
            print(
                f"{name}: {done['rows']:,} questions on {shown:,} figures, "
                f"peak {peaks[-1]:.2f} GB, {usage.ru_utime + usage.ru_stime:.0f} s of CPU, "
                f"{time.perf_counter() - started:.0f} s in all",
                flush=True,
            )
    if max(peaks) >= _LIMIT_GB:
        sys.exit(f"over {_LIMIT_GB} GB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
