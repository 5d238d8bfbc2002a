"""Read and cancel runs, and report usage."""

from toolroll.api import activity
from toolroll.api.app import lambda_handler

handler = lambda_handler(activity.router)
