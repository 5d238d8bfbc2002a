"""`reading_files`: load the agent's tables and index its documents. Only what changed is read again."""

import tempfile
from pathlib import Path

from toolroll.creation.outcome import Outcome
from toolroll.creation.passages.extract import extract
from toolroll.creation.tables.load import load_table
from toolroll.documents.base import cut, new_id
from toolroll.documents.collections import Agent
from toolroll.documents.files import Content
from toolroll.documents.preparation import Reading, Source
from toolroll.documents.problems import Failure
from toolroll.log import logger
from toolroll.provider.meter import Meter
from toolroll.storage import bucket, files, preparation
from toolroll.tools import index


def read_files(agent: Agent, meter: Meter) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        reader = _Reader(agent, Path(scratch), meter)
        readings = reader.with_index([reader.read(source) for source in dict.fromkeys(agent.sources)])
    errors = [f"{reading.name}: {reading.error}" for reading in readings if reading.error]
    before, after = ({r.stored_as for r in each if r.stored_as} for each in (agent.readings, readings))
    return Outcome(
        "failed" if errors else "done" if readings else "skipped",
        {"readings": readings},
        "\n".join(errors) or None,
        after - before,
        before - after,
    )


class _Reader:
    def __init__(self, agent: Agent, scratch: Path, meter: Meter) -> None:
        self._agent, self._scratch, self._deadline = agent, scratch, meter.deadline
        self._index = scratch / "index"
        self._indexed = {r.file: r.content for r in agent.readings if r.use == "file_search" and r.content}
        self._old_index = next(
            (r.stored_as for r in agent.readings if r.use == "file_search" and r.content), None
        )

    def read(self, source: Source) -> Reading:
        """One file's failure is its own. What was read of it before stays in use."""
        last = self._agent.reading_of(source) or Reading(**dict(source))
        file = files.file(self._agent.owner, source.file).read()
        if file and not file.awaited and file.content and file.content == last.content:
            return last.model_copy(update={"error": None})
        try:
            if not self._deadline.remaining:
                raise Failure("timed_out", "There was no time left for it. Retry this step to go on.")
            if not (found := files.read(self._agent.owner, source.file)):
                raise Failure("not_ready", "It has not been uploaded yet. It will be read when it is.")
            return self._table(source, *found) if source.use == "table" else self._document(source, *found)
        except Failure as failure:
            error = cut(str(failure), 600)
        except Exception:
            logger.exception("A file crashed its reader", file=source.file)
            error = "It could not be read. Save it again, or in another format."
        return last.model_copy(
            update={"name": last.name or (file.name if file else source.file), "error": error}
        )

    def with_index(self, readings: list[Reading]) -> list[Reading]:
        """All documents share one index, so that their passages are ranked against each other."""
        indexed = {r.file: r.content for r in readings if r.use == "file_search" and r.content}
        if not indexed or indexed == self._indexed:
            key = self._old_index
        else:
            index.keep_only(self._open_index(), indexed)
            key = self._store(self._index)
        in_it = [r.use == "file_search" and r.file in indexed for r in readings]
        return [
            r.model_copy(update={"stored_as": key}) if yes else r
            for r, yes in zip(readings, in_it, strict=True)
        ]

    def _table(self, source: Source, content: Content, data: bytes) -> Reading:
        target = self._scratch / new_id("table")
        loaded = load_table(data, content.name, target, source.sheet)
        about = {"name": content.name, "content": content.id, "stored_as": self._store(target)}
        return Reading(**dict(source), **about, rows=loaded.rows, columns=loaded.description)

    def _document(self, source: Source, content: Content, data: bytes) -> Reading:
        read = extract(data, content.name)
        index.put_file(self._open_index(), source.file, content.name, read.passages)
        return Reading(
            **dict(source), name=content.name, content=content.id, pages=read.pages, note=read.note
        )

    def _open_index(self) -> Path:
        if self._old_index and not self._index.exists() and not bucket.download(self._old_index, self._index):
            raise LookupError(self._old_index)
        return self._index

    def _store(self, database: Path) -> str:
        key = f"{preparation.folder(self._agent.owner, self._agent.id)}/{new_id('reading')}.sqlite"
        bucket.put(key, database.read_bytes())
        database.unlink()
        return key
