"""Delete a project. The only function that can scan the table, and it takes only the admin key."""

from toolroll.api import access
from toolroll.api.app import lambda_handler

handler = lambda_handler(access.removal)
