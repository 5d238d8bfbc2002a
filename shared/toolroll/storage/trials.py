"""Trials: an item with each one's counts, and a partition with its subject and its items. All expire."""

from collections.abc import Callable, Iterator, Sequence

from boto3.dynamodb.conditions import Attr

from toolroll.domain import limits
from toolroll.domain.base import STORED, now
from toolroll.domain.fingerprints import Fingerprint
from toolroll.domain.paging import Page, Paging
from toolroll.domain.trials import Stop, StoredItem, StoredTrial, Subject, TrialJob, TrialRecord, TrialStatus
from toolroll.settings import settings
from toolroll.storage import items, jobs, pages, table
from toolroll.storage.slots import Slot, slot
from toolroll.storage.table import Item, Key, Write

_BESIDE = StoredTrial.model_fields.keys() - TrialRecord.model_fields.keys()
_RUNNING = Attr("status").eq("running")
_TRANSACTION_BYTES = 3_000_000


def trial(project: str, id: str) -> Slot[StoredTrial]:
    return Slot(Key(f"trials#{project}", id), _open)


def page(project: str, paging: Paging, wanted: Callable[[StoredTrial], bool]) -> Page[StoredTrial]:
    return pages.page(
        f"trials#{project}", paging, lambda item: t if (t := _open(item)) and wanted(t) else None
    )


def folder(project: str, id: str) -> str:
    """For what the edit's own files were read into."""
    return f"trials/{project}/{id}/readings"


def subject(project: str, id: str) -> Slot[Subject]:
    return slot(f"trials#{project}#{id}", "subject", Subject)


def item(project: str, id: str, index: int) -> Slot[StoredItem]:
    return slot(f"trials#{project}#{id}", f"{index:05}", StoredItem)


def items_of(project: str, id: str) -> Iterator[StoredItem]:
    stored = table.query(f"trials#{project}#{id}", "0", "99999", batch=2_000)
    return (items.unpack(each, StoredItem) for each in stored)


def create(record: TrialRecord, tried: Fingerprint) -> Write:
    beside = {"status": "running", "tried": tried}
    return table.put(trial(record.owner, record.id).key, items.pack(record) | _expiry(record) | beside)


def save_subject(of: TrialRecord, new: Subject) -> Write:
    stored = items.pack(new, f"trials/{of.owner}/{of.id}", inline_bytes=350_000)
    return table.put(subject(of.owner, of.id).key, stored | _expiry(of))


def save_item(
    of: TrialRecord, new: StoredItem, unchanged: StoredItem | None = None, otherwise: Exception | None = None
) -> Write:
    version = unchanged.version + 1 if unchanged else 0
    stored = items.pack(new.model_copy(update={"version": version})) | _expiry(of) | {"version": version}
    when = Attr("version").eq(unchanged.version) if unchanged else None
    return table.put(item(of.owner, of.id, new.index).key, stored, when, otherwise)


def replace_item(project: str, id: str, new: StoredItem, unchanged: StoredItem) -> Write:
    """It needs no trial, since items are written before theirs is."""
    version = unchanged.version + 1
    stored = items.pack(new.model_copy(update={"version": version})) | {"version": version}
    return table.update(item(project, id, new.index).key, Attr("version").eq(unchanged.version), set=stored)


def commit_in_parts(writes: Sequence[Write]) -> None:
    part: list[Write] = []
    size = 0
    for write in writes:
        if len(part) == 100 or size > _TRANSACTION_BYTES:
            table.commit(*part)
            part, size = [], 0
        part.append(write)
        size += len(str(write.request).encode())
    table.commit(*part)


def count(job: TrialJob, added: dict[str, int], **values: object) -> Write:
    """Stale once the trial is another job's."""
    if not (added or values):
        return table.check(_key(job), jobs.held_by(job.id))
    return table.update(_key(job), jobs.held_by(job.id), set=values, add=added)


def end(project: str, id: str, status: TrialStatus, stop: Stop | None, job: str | None = None) -> Write:
    """Stale if it has ended already."""
    ended = {"status": status, "stop": stop, "finished_at": now().isoformat()}
    return table.update(trial(project, id).key, _RUNNING & jobs.held_by(job) if job else _RUNNING, set=ended)


def claim(project: str, id: str) -> TrialJob:
    return TrialJob(id=jobs.claim(trial(project, id).key), project=project, trial=id)


def launch(job: TrialJob) -> None:
    jobs.launch(settings().trying, job.id, job)


def begin_batch(job: TrialJob) -> StoredTrial | None:
    return _open(jobs.begin_batch(_key(job), job.id))


def release(job: TrialJob) -> None:
    table.commit(table.update(_key(job), jobs.held_by(job.id), remove=["job"]))


def open_jobs(project: str) -> list[TrialJob]:
    held = (each for each in table.query(f"trials#{project}") if "job" in each)
    return [TrialJob(id=each["job"], project=project, trial=each["sk"]) for each in held]


def _key(job: TrialJob) -> Key:
    return trial(job.project, job.trial).key


def _expiry(of: TrialRecord) -> Item:
    return items.expiry(of.created_at, limits.EVIDENCE_DAYS)


def _open(stored: Item) -> StoredTrial | None:
    if items.has_expired(stored):
        return None
    beside = {name: stored[name] for name in _BESIDE if name in stored}
    return StoredTrial.model_validate(dict(items.unpack(stored, TrialRecord)) | beside, context=STORED)
