"""Plans."""

from toolroll.api.app import lambda_handler
from toolroll.api.plans import router

handler = lambda_handler(router)
