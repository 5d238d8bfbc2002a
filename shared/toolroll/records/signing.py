"""Tokens and plan secrets. All derive from one key of the deployment, so none of them is stored."""

import base64
import hmac
import json

from toolroll.domain.plans import Plan
from toolroll.storage import parameters

KEY_PARAMETER = "signing-key"


def _mac(*parts: object, create: bool = False) -> bytes:
    return hmac.digest(parameters.key(KEY_PARAMETER, create=create), json.dumps(parts).encode(), "sha256")


def secret_of(plan: Plan, *, create: bool = False) -> str:
    return "whsec_" + base64.b64encode(_mac("secret", plan.id, plan.secret_version, create=create)).decode()


def token_for(plan: Plan, chat: str, holder: str = "") -> str:
    """Resumes one chat of one plan, and only for this holder. Short, so that mail clients do not fold it."""
    return f"{chat}.{_mac('chat', plan.id, chat, holder)[:10].hex()}"


def chat_of(plan: Plan, token: str, holder: str = "") -> str | None:
    chat = token.partition(".")[0]
    return chat if hmac.compare_digest(token.encode(), token_for(plan, chat, holder).encode()) else None
