"""`web_search`: the provider's hosted search."""

from toolroll.documents.tools import WebSearch
from toolroll.settings import settings
from toolroll.tools.kinds import Hosted, Json, Withhold


def build(entry: WebSearch) -> Hosted:
    if not settings().provider_hosts_tools:
        raise Withhold("provider_unsupported", "This model provider does not run hosted tools.")
    spec: Json = {"type": "web_search"}
    if entry.domains:
        spec["filters"] = {"allowed_domains": entry.domains}
    return Hosted(lambda: spec)
