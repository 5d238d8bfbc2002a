"""Write, list and delete secrets."""

from toolroll.api import secrets
from toolroll.api.app import lambda_handler

handler = lambda_handler(secrets.router)
