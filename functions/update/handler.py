"""Change, replace or restore a record of any collection, apply a proposal, and retry an agent's step."""

from toolroll.api.app import lambda_handler
from toolroll.api.collections import changing, for_every_collection, proposals, replacing, restoring, steps

handler = lambda_handler(for_every_collection(changing, replacing, restoring), steps(), proposals())
