"""Prints, as JSON, the properties whose change replaces a resource of each given type.

It runs in the SAM CLI's environment, where cfn-lint has CloudFormation's resource schemas.
"""

import json
import sys

from cfnlint.schema import PROVIDER_SCHEMA_MANAGER


def create_only(kind):
    """With those for which it depends on the change."""
    schema = PROVIDER_SCHEMA_MANAGER.get_resource_schema("us-east-1", kind).schema
    return schema.get("createOnlyProperties", []) + schema.get("conditionalCreateOnlyProperties", [])


if __name__ == "__main__":
    json.dump({kind: create_only(kind) for kind in sys.argv[1:]}, sys.stdout)
