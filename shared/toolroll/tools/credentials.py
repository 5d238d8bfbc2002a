"""Where a secret may go, and keeping it out of what comes back."""

import base64
import html
import json
import re
from urllib.parse import quote, quote_plus

import httpx2

from toolroll.documents.secrets import SealedSecret
from toolroll.settings import settings
from toolroll.tools import outbound
from toolroll.tools.kinds import Context, Withhold


def for_host(context: Context, name: str, host: str, port: int) -> SealedSecret:
    if not (secret := context.secrets.get(name)):
        raise Withhold("missing_secret", f"This project has no secret {name}. Set it with PUT /v1/secrets.")
    if not outbound.is_listed(host, port, secret.hosts):
        raise Withhold("missing_secret", f"The secret {name} may not go to {host}. Add that to its `hosts`.")
    return secret


def for_url(context: Context, name: str, url: httpx2.URL) -> SealedSecret:
    host, port = outbound.host_and_port(url)
    secret = for_host(context, name, host, port)
    if url.scheme != "https" and not outbound.is_listed(host, port, settings().allow_hosts):
        raise Withhold(
            "missing_secret", f"The secret {name} would cross the internet unencrypted. Use https."
        )
    return secret


def redact(text: str, value: str) -> str:
    """Servers echo requests in their errors, in whichever spelling suits the page."""
    password = value.partition(":")[2]  # of a basic user:password pair
    plain = [value, password] if len(password) >= 4 else [value]
    spellings = {base64.b64encode(value.encode()).decode().rstrip("=")}
    for secret in plain:
        escaped = json.dumps(secret)[1:-1]
        spellings |= {secret, escaped, escaped.replace("/", r"\/"), html.escape(secret)}
        spellings |= {quote(secret), quote(secret, safe=""), quote_plus(secret)}
    longest_first = sorted(spellings, key=len, reverse=True)
    return re.sub("|".join(map(re.escape, longest_first)), "[secret]", text)
