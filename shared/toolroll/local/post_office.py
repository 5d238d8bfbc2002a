"""SES's and Connect's part, under /_local: mail in, mail out, and a caller's words."""

import base64
import quopri
import re
import shutil
import uuid
from email import message_from_bytes
from email.utils import parseaddr
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Body, FastAPI, Request
from fastapi.concurrency import run_in_threadpool

from toolroll.api.app import application, new_router
from toolroll.api.bodies import read_capped
from toolroll.api.requests import CallerOf
from toolroll.channels import lex
from toolroll.domain.base import new_id
from toolroll.domain.problems import Problem
from toolroll.local.lambdas import Lambdas
from toolroll.storage import bucket, mailer, routes

PREFIX = "/_local/"
_MAIL_BYTES = 40_000_000
Verdict = Literal["PASS", "FAIL", "GRAY"]


class PostOffice:
    def __init__(self, folder: Path, lambdas: Lambdas) -> None:
        self._folder, self._lambdas = folder, lambdas

    def send(self, request: dict[str, Any]) -> dict[str, str]:
        """As SES does, it puts a Message-ID of its own in place of any other."""
        id = new_id("ses")
        head, gap, body = re.split(
            rb"(\r?\n\r?\n)", base64.b64decode(request["Content"]["Raw"]["Data"]), maxsplit=1
        )
        head = re.sub(rb"(?im)^Message-ID:.*\n", b"", head)
        folder = self._folder / next(tag["Value"] for tag in request["EmailTags"] if tag["Name"] == "project")
        folder.mkdir(parents=True, exist_ok=True)
        (draft := folder / id).write_bytes(
            f"Message-ID: <{id}@email.amazonses.com>\r\n".encode() + head + gap + body
        )
        draft.rename(draft.with_suffix(".eml"))
        return {"MessageId": id}

    def forget(self, pk: str, sk: str) -> None:
        """Told of each item that is deleted. The outbox is a copy that AWS does not have, so it follows."""
        kind, _, project = pk.partition("#")
        if kind == "projects":
            shutil.rmtree(self._folder / sk, ignore_errors=True)
        for path in (self._folder / project).glob("*.eml") if kind == "chats" else ():
            if sk.encode() in quopri.decodestring(
                path.read_bytes()
            ):  # An answer's References, or a notice's link.
                path.unlink()

    def application(self) -> FastAPI:
        router = new_router()

        @router.post(f"{PREFIX}mail", status_code=202)
        async def deliver(
            caller: CallerOf,
            request: Request,
            to: str,
            dmarc: Verdict = "PASS",
            spam: Verdict = "PASS",
            virus: Verdict = "PASS",
        ) -> dict[str, str]:
            raw = await read_capped(request, _MAIL_BYTES)
            verdicts = {"dmarc": dmarc, "dkim": dmarc, "spam": spam, "virus": virus}
            return await run_in_threadpool(self._deliver, caller.project, to, raw, verdicts)

        @router.get(f"{PREFIX}outbox")
        def outbox(caller: CallerOf) -> dict[str, Any]:
            sent = [path.read_bytes() for path in sorted((self._folder / caller.project).glob("*.eml"))]
            return {
                "items": [
                    {"to": parseaddr(message_from_bytes(raw)["To"])[1], "raw": raw.decode()} for raw in sent
                ]
            }

        @router.post(f"{PREFIX}phone")
        def hook(caller: CallerOf, event: Annotated[dict[str, Any], Body()]) -> Any:
            _require_own_plan(caller.project, lex.dialled(event))
            return self._lambdas.invoke("PhoneFunction", event).result()

        return application(router)

    def _deliver(self, project: str, to: str, raw: bytes, verdicts: dict[str, Any]) -> dict[str, str]:
        _require_own_plan(project, re.split("[@+]", to.lower())[0])
        id, headers = uuid.uuid4().hex, message_from_bytes(raw[:100_000])
        source = parseaddr(str(headers.get("Return-Path") or headers.get("From") or ""))[1]
        receipt = {"recipients": [to]} | {
            f"{name}Verdict": {"status": status} for name, status in verdicts.items()
        }
        bucket.put(f"{mailer.INCOMING}/{id}", raw)
        event = {"Records": [{"ses": {"mail": {"messageId": id, "source": source}, "receipt": receipt}}]}
        self._lambdas.invoke("EmailFunction", event).result()
        return {"id": id}


def _require_own_plan(project: str, name: str) -> None:
    if not (plan := routes.plan_at(name)) or plan.owner != project:
        raise Problem(404, "No plan of this project has that address or number.", "See GET /v1/plans.")
