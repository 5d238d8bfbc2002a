"""Health, static pages, the catalog and the OpenAPI document. It has no access to any data."""

from toolroll.api import about, console
from toolroll.api.app import lambda_handler

handler = lambda_handler(about.router, console.router)
