"""Uploading a version's folder to a Hugging Face hub, as one commit with the version's name as its tag."""

import httpx2
from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]
from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.export.errata import in_same_splits, shows_test_keys
from chartmine.export.formats import WRITERS
from chartmine.export.withdrawal import held_by, withdrawn_papers
from storage.lake import Lake
from storage.versions import Version, VersionError
from storage.versions.manifest import MANIFEST
from storage.versions.verify import folder_faults

# The most files that the Hub takes in one commit.
_MOST_FILES = 25_000
_OWN_FOLDERS = tuple(f"{name}/" for name in ("data", "images", "plots", *WRITERS))
_IN_A_NEW_REPOSITORY = frozenset({".gitattributes", "README.md"})


class Permits(Struct, frozen=True):
    """What the user has said may be uploaded after all."""

    unlicensed: bool = False
    test_keys: bool = False


def check(version: Version, lake: Lake | None, permits: Permits) -> None:
    """Everything that can be refused before the hub is asked."""
    manifest, name = version.manifest, version.manifest.name
    if manifest.unlicensed and not manifest.references_only and not permits.unlicensed:
        raise VersionError(
            f"{manifest.unlicensed:,} rows of {name} have no licence to be passed on. Export with --references-only, "
            "or if you hold the rights pass --include-unlicensed"
        )
    if len(manifest.files) >= _MOST_FILES:
        raise VersionError(
            f"{name} has {len(manifest.files):,} files, too many for one commit. Publish a copy with no loose images: "
            f"`chartmine versions write {name} --format datasets --out DIR`"
        )
    if fault := next(folder_faults(version), None):
        raise VersionError(
            f"{name} is not as it was made ({fault}). `chartmine versions write` makes a fresh copy"
        )
    if not lake:
        return
    if gone := held_by(version, withdrawn_papers(lake)):
        raise VersionError(
            f"{name} has papers that were withdrawn since, such as {gone[0]}: export a new version"
        )
    hiding = [other.name for other in in_same_splits(manifest, lake.location) if other.hidden_keys]
    if hiding and shows_test_keys(manifest) and not permits.test_keys:
        raise VersionError(
            f"{name} shows keys of the test split that {hiding[0]} hides. Export with --hide-test-keys, "
            "or pass --show-test-keys"
        )


def _upload(hub: HfApi, version: Version, repo: str, *, public: bool) -> str:
    name = version.manifest.name
    url = hub.create_repo(repo, repo_type="dataset", private=not public, exist_ok=True)
    # A repository that was there already keeps its visibility.
    if not public and not hub.dataset_info(repo).private:
        raise VersionError(f"{repo} is public: pass --public, or choose a private or new repository")
    if name in {tag.name for tag in hub.list_repo_refs(repo, repo_type="dataset").tags}:
        raise VersionError(f"{repo} already has the tag {name}, and a published version never changes")
    there = set(hub.list_repo_files(repo, repo_type="dataset"))
    if MANIFEST not in there and there - _IN_A_NEW_REPOSITORY:
        raise VersionError(f"{repo} holds another dataset, which this would replace: choose a new repository")
    paths = [MANIFEST, *(file.path for file in version.manifest.files)]
    # An earlier version's shards would be loaded as this one's. They stay under its tag.
    stale = sorted(path for path in there.difference(paths) if path.startswith(_OWN_FOLDERS))
    operations: list[CommitOperation] = [
        *map(CommitOperationDelete, stale),
        *(CommitOperationAdd(path, version.folder / path) for path in paths),
    ]
    commit = hub.create_commit(repo, operations, commit_message=f"Publish {name}", repo_type="dataset")
    hub.create_tag(repo, tag=name, revision=commit.oid, repo_type="dataset")
    return f"{url}/tree/{name}"


def publish(
    version: Version, lake: Lake | None, repo: str, permits: Permits, *, public: bool, endpoint: str | None
) -> str:
    """Only the folder's listed files are sent, and hidden keys are in none of them. Returns the version's address."""
    try:
        validate_repo_id(repo)
    except HFValidationError as error:
        raise UsageError(str(error)) from error
    name = version.manifest.name
    if "/" not in repo:
        raise UsageError(f"a repository is OWNER/NAME, and not {repo!r}")
    if ".." in name or name.endswith((".", ".lock")):
        raise UsageError(f"git allows no tag named {name!r}")
    check(version, lake, permits)
    hub = HfApi(endpoint=endpoint and endpoint.rstrip("/"))
    try:
        return _upload(hub, version, repo, public=public)
    except HfHubHTTPError as error:
        said = error.server_message or error.response.reason_phrase
        refused = error.response.status_code in (401, 403)
        hint = ". Set HF_TOKEN to a token that may write there" if refused else ""
        raise VersionError(f"the hub answered {error.response.status_code}: {said}{hint}") from error
    except (httpx2.HTTPError, OSError, RuntimeError, ValueError) as error:
        raise VersionError(f"cannot upload to {hub.endpoint}: {' '.join(str(error).split())}") from error
