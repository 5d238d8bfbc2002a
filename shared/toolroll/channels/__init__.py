"""Five adapters between the helpdesk and the outside."""
