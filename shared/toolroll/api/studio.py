"""Between Studio's text and a document. Nothing is stored, so an editor can merge by field before saving."""

from typing import Any, Literal

from pydantic import Field

from toolroll.api.app import new_router
from toolroll.api.requests import CallerOf
from toolroll.domain import limits
from toolroll.domain.base import Document
from toolroll.domain.collections import COLLECTIONS
from toolroll.domain.plans import PLANS

router = new_router("studio")


class StudioInput(Document):
    collection: Literal["chats", "apps", "contacts", "agents", "profiles", "plans"]
    record: dict[str, Any]


class StudioDocument(Document):
    fields: dict[str, Any] = Field(description="The record without its read-only fields.")
    yaml: str
    sticky: list[str] = Field(description="Fields that keep their value if a PUT leaves them out.")


class StudioText(Document):
    format: Literal["yaml", "json"]
    text: str = Field(max_length=2 * limits.DOCUMENT_BYTES)  # A whole document, and its indentation.


class ParsedText(Document):
    document: Any
    lines: dict[str, int] = Field(description="The line of each field, such as `tools[0].name`.")


@router.post("/v1/studio/format")
def format_document(_caller: CallerOf, given: StudioInput) -> StudioDocument:
    from toolroll.formats import yaml_text  # Reading a record, in the same function, does without it.

    of = next(each for each in (*COLLECTIONS, PLANS) if each.name == given.collection)
    writable = [field.alias or name for name, field in of.fields.model_fields.items()]
    fields = {name: value for name, value in given.record.items() if name in writable}
    sticky = [name for name in of.fields.sticky if name in writable]
    return StudioDocument(fields=fields, yaml=yaml_text.dump(fields), sticky=sticky)


@router.post("/v1/studio/parse")
def parse_document(_caller: CallerOf, given: StudioText) -> ParsedText:
    from toolroll.formats import yaml_text

    read = yaml_text.load_with_lines if given.format == "yaml" else yaml_text.load_json_with_lines
    document, lines = read(given.text)
    return ParsedText(document=document, lines=lines)
