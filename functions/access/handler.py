"""Projects and keys. The only function that can write a credential."""

from toolroll.api import access
from toolroll.api.app import lambda_handler

handler = lambda_handler(access.router)
