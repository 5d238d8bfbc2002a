"""Files, and an agent's image."""

from toolroll.api import files
from toolroll.api.app import lambda_handler

handler = lambda_handler(files.router)
