"""An answer that must be JSON. Not every provider can promise that beside tools, so it is checked here."""

import json
from dataclasses import dataclass, replace

from pydantic_core import from_json

from toolroll.domain.catalog import catalog
from toolroll.domain.parts import Json
from toolroll.domain.problems import Failure
from toolroll.providers.protocol import Prompt, json_in
from toolroll.tools.kinds import misfit


@dataclass(frozen=True)
class JsonAnswer:
    schema: Json
    strict: bool = False

    @property
    def briefing(self) -> str:
        schema = json.dumps(self.schema, ensure_ascii=False)
        return f"Your final answer is one JSON object, with nothing around it. Its schema: {schema}"

    def asked_in(self, prompt: Prompt) -> Prompt:
        """Only the Responses format can hold a model to a schema and still let it call a tool."""
        can_hold = (
            prompt.must_answer or not prompt.tools or catalog().provider_of(prompt.model).api == "responses"
        )
        if can_hold and "properties" in self.schema:
            return replace(prompt, schema=self.schema, strict=self.strict)
        return prompt

    def found_in(self, said: str) -> str:
        written = json_in(said)
        try:
            if not isinstance(answer := from_json(written, allow_inf_nan=False), dict):
                raise ValueError
            why = misfit(answer, self.schema)
        except (ValueError, RecursionError):
            raise Failure("answer_misfit", "The answer is not one JSON object.") from None
        if why:
            raise Failure("answer_misfit", f"The answer does not fit the schema {why}.")
        return written
