"""The catalog: the codes that documents store, what each costs, and what it sends today."""

import re
import tomllib
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, ValidationInfo

from toolroll.domain.base import STORED, Document
from toolroll.domain.prices import ListPrice, Price
from toolroll.domain.problems import FieldError
from toolroll.settings import settings

Kind = Literal["text", "image", "transcription", "speech"]


class Model(Document):
    code: str
    name: str
    kind: Kind
    provider_id: str
    price: Price
    shutdown: date | None = None
    successor: str | None = None

    def sends(self, today: date) -> str:
        if self.kind == "text" and (override := settings().text_model):
            return override
        if self.shutdown and self.successor and today >= self.shutdown:
            return self.successor
        return self.provider_id


class Catalog(Document):
    models: list[Model]
    redirects: dict[str, str]
    list_prices: dict[str, ListPrice]
    hosted_fees: dict[str, Decimal]
    reasoning_ids: re.Pattern[str] | None = None

    def get(self, code: str) -> Model | None:
        return next((model for model in self.models if model.code == code), None)

    def speaks(self, code: str) -> bool:
        return any(model.code == code and model.kind == "speech" for model in self.models)

    def cheapest(self) -> str:
        return min((model for model in self.models if model.kind == "text"), key=lambda m: m.price).code

    def reasons(self, provider_id: str) -> bool:
        return bool(self.reasoning_ids and self.reasoning_ids.fullmatch(provider_id))

    def list_price(self, model: Model, sent: str) -> ListPrice:
        """What the provider is thought to charge for the id that was really sent."""
        own = {other.provider_id: other.price for other in self.models}
        return self.list_prices.get(sent) or ListPrice(text=own.get(sent, model.price))

    def code_for(self, given: str, kinds: tuple[Kind, ...]) -> str:
        """The code that an input means. A code wins over a provider id of the same spelling."""
        fitting = [model for model in self.models if model.kind in kinds]
        choices = f"Use one of {', '.join(model.code for model in fitting)}."
        spelling = given.strip().lower()
        if model := self.get(spelling) or self.get(self.redirects.get(spelling, "")):
            if model not in fitting:
                raise FieldError(f"{model.code} is for {model.kind}, which does not fit here.", choices)
            return model.code
        for model in fitting:
            if spelling in (model.provider_id, model.successor):
                detail = f"{spelling} is the provider's id; its catalog code is {model.code}."
                raise FieldError(detail, f"Use {model.code}.")
        raise FieldError("The catalog has no such model.", choices)


@cache
def catalog() -> Catalog:
    path = settings().catalog or Path(__file__).with_name("catalog.toml")
    return Catalog.model_validate(tomllib.loads(path.read_text("utf-8"), parse_float=Decimal))


def code_of(*kinds: Kind) -> AfterValidator:
    def check(given: str, info: ValidationInfo) -> str:
        return given if info.context == STORED else catalog().code_for(given, kinds)

    return AfterValidator(check)


ChatCode = Annotated[str, code_of("text", "speech")]
ImageCode = Annotated[str, code_of("image")]
