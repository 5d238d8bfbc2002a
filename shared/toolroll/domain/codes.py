"""The code of every refusal. Programs match on these, so one is never renamed or given another meaning."""

from typing import Literal

ProblemCode = Literal[
    # What a status says by itself.
    "bad_request", "unauthorized", "over_budget", "forbidden", "not_found", "conflict", "gone",
    "stale_revision", "too_large", "invalid", "rate_limited", "busy", "internal_error",
    # Of any field.
    "unknown_field", "required", "too_short", "too_long", "too_small", "too_big", "not_a_number",
    "not_a_choice", "empty_file", "file_too_large",
    # Of one rule.
    "address_blocked", "admin_key", "agent_changed", "agent_gone", "agent_or_assistant", "already_exists",
    "auth_without_secret", "bad_code", "bad_cursor", "budget_busy", "cannot_reply", "cannot_start",
    "channel_is_fixed", "chat_busy", "customer_chat", "draft_gone", "duplicate_tool_name", "exposes_files",
    "already_sent", "bad_arguments", "not_json_or_yaml", "not_openapi", "swagger_2", "tool_withheld",
    "choose_a_base", "knowledge_full", "nothing_to_try",
    "in_use", "last_owner_key", "newer_format", "no_drafts_on_calls", "no_mail_domain", "no_message",
    "no_route", "no_slots_here", "not_a_file_name", "not_a_function_name", "not_a_header_name",
    "not_a_header_value", "not_a_host", "not_a_login", "not_a_permission", "not_a_phone_number",
    "not_a_project", "not_a_public_key", "not_a_schema", "not_a_secret_name", "not_a_server_name",
    "not_a_slot", "not_a_table_name", "not_a_url", "not_an_arn", "not_an_auth", "not_an_email_address",
    "not_an_international_number", "not_an_origin", "not_for_this_channel", "not_granted", "not_json",
    "not_uploaded", "not_yaml", "number_taken", "outside_reference", "own_agent", "owner_has_every_agent",
    "period_reversed", "period_too_long", "proposal_outdated", "provider_id_for_code", "read_only",
    "reserved_header", "reserved_tool_name", "run_failed", "secret_version_lowered", "slot_in_host",
    "someone_elses_chat", "suggestion_changed", "too_many_agents", "too_many_files", "unfinished",
    "unknown_model", "unknown_revision", "upload_url_used", "visible_credential", "wrong_kind_of_model",
    "newer_messages", "not_a_customers_chat", "not_a_timezone", "not_undelivered", "unknown_assignee",
    "files_not_accepted", "files_too_large", "too_many_attachments", "too_many_uploads", "upload_gone",
    "discovery_failed", "server_changed",
]  # fmt: skip

BY_STATUS: dict[int, ProblemCode] = {
    401: "unauthorized",
    402: "over_budget",
    403: "forbidden",
    404: "not_found",
    409: "conflict",
    410: "gone",
    412: "stale_revision",
    413: "too_large",
    422: "invalid",
    429: "rate_limited",
    503: "busy",
}
