"""What the background steps add to an agent. None of it is a person's field, and none moves the revision."""

from typing import Literal, get_args

from pydantic import Field

from toolroll.domain.base import Document, Omittable

StepName = Literal["configuring", "reading_files", "creating_image"]
STEP_NAMES: tuple[StepName, ...] = get_args(StepName)


class Step(Document):
    name: StepName
    status: Literal["pending", "running", "done", "skipped", "failed"] = "pending"
    error: str | None = None

    @property
    def is_open(self) -> bool:
        return self.status in ("pending", "running")


class Job(Document):
    """One execution of the state machine. A step belongs to the latest job that asked for it."""

    id: str
    project: str
    agent: str
    user: str


class Generated(Document):
    """Used where the agent's own fields are empty."""

    description: str | None = None
    suggestions: list[str] = []


class Source(Document):
    """A file, as one tool entry wants it read."""

    file: str
    use: Literal["file_search", "table"]
    sheet: Omittable[str] = None

    @property
    def way(self) -> str:
        """How it is read, whichever file it is."""
        return f"{self.use}:{self.sheet}" if self.sheet else self.use


class Reading(Source):
    """What became of a source. After a bad replacement it has an error, and still the last good content."""

    name: str = ""
    content: str | None = Field(None, description="The file's content that is being answered from.")
    stored_as: str | None = None
    error: str | None = None
    note: Omittable[str] = None
    pages: Omittable[int] = None
    rows: Omittable[int] = None
    columns: Omittable[str] = Field(None, description="A table's columns, as the model is told them.")
    personal_columns: Omittable[list[str]] = Field(
        None, description="A table's first few columns that hold e-mail addresses or phone numbers."
    )
    reader_version: Omittable[int] = Field(None, description="If it is not the latest, the step reads again.")

    @property
    def source(self) -> Source:
        return Source(file=self.file, use=self.use, sheet=self.sheet)


class Prepared(Document):
    status: Literal["preparing", "ready"] = "ready"
    steps: list[Step] = []
    generated: Generated = Generated()
    readings: list[Reading] = []
    has_image: bool = False

    def reading_of(self, source: Source) -> Reading | None:
        return next((reading for reading in self.readings if reading.source == source), None)
