"""The gallery's speed on a large lake, such as `benchmarks.big_lake` makes: python -m benchmarks.gallery LAKE"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial

from chartmine.review.web.catalogue import Catalogue, Listing
from storage.lake import Lake


def _timed(label: str, step: Callable[[], object]) -> None:
    started = time.process_time()
    step()
    print(f"{label:<32}{time.process_time() - started:6.2f} s of CPU", flush=True)


def _listing(catalogue: Catalogue, name: Listing) -> None:
    _timed(f"{name}: opened", lambda: catalogue.page(name, "", {}, 1))
    _timed(f"{name}: last page", lambda: catalogue.page(name, "", {}, 10**9))
    _timed(f"{name}: search", lambda: catalogue.page(name, "of 17", {}, 1))
    print(f"{catalogue.page(name, '', {}, 1).total:,} {name}")


def main(url: str) -> None:
    catalogue = Catalogue(Lake(url))
    _listing(catalogue, "figures")
    _listing(catalogue, "questions")
    figure_id = catalogue.page("figures", "", {}, 10**9).rows[0]["figure_id"]
    for step in (catalogue.figure, catalogue.questions, catalogue.parts, catalogue.troubles):
        _timed(f"one figure: {step.__name__}", partial(step, figure_id))
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")


if __name__ == "__main__":
    main(sys.argv[1])
