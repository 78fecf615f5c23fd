"""Makes an immutable dataset version, as `chartmine export` does, and then checks its files against their hashes.

A task that is cleared finds its version made, and changes nothing. A name that other settings took fails the task.
"""

from airflow.sdk import DAG, Param

from chartmine.scheduling.tasks import DAG_DEFAULTS, export_version, verify_version

TEXT = ["null", "string"]

with DAG(
    "chartmine_export",
    description="Export a dataset version",
    doc_md=__doc__,
    schedule=None,
    params={
        "name": Param(None, type=TEXT, description="Empty: the time of the run, such as v20260131-050000."),
        "selection": Param(None, type=TEXT, description="From `chartmine select`. Empty: every question."),
        "content": Param(
            "questions", type="string", enum=["questions", "triplets", "tables"], description="What a row is."
        ),
        "formats": Param(
            [],
            type=["null", "array"],
            items={"type": "string", "enum": ["jsonl", "lmms-eval", "vlmevalkit", "llava"]},
            description="Beside the layout of `datasets`: jsonl, lmms-eval, vlmevalkit or llava.",
        ),
        "include_unreviewed": Param(False, type="boolean", description="Also what no person has checked."),
        "include_unlicensed": Param(False, type="boolean", description="Also what may not be passed on."),
        "hide_test_keys": Param(False, type="boolean", description="Keep the test split's keys in the lake."),
        "more": Param(
            {},
            type=["null", "object"],
            description='Other settings, as in a manifest: {"cutoff": "2026-01-31", "filters": {"years": [2026]}}.',
        ),
        "out": Param(
            None,
            type=TEXT,
            description="The absolute path of a folder for versions. Empty: `exports` in the lake.",
        ),
        "lake": Param(None, type=TEXT, description="An absolute path or a URL. Empty: the `lake` setting."),
    },
    **DAG_DEFAULTS,
):
    verify_version(export_version())
