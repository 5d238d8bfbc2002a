"""Watches every request that reaches the embedded AWS, and holds it against the roles in template.yaml."""

import json
import re
from dataclasses import dataclass
from fnmatch import translate
from functools import cache
from urllib.parse import unquote, urlsplit

from infra import access
from toolroll.local import lambdas, template
from toolroll.storage import bucket, parameters

USED = set()  # of (function, action, pattern)
_UNSEEN = (
    "call",
    "bedrock",
)  # Its requests do not go to the embedded AWS. test_template.py checks the grant.
_IN_TRANSACTION = {"Put": "PutItem", "Update": "UpdateItem", "Delete": "DeleteItem"}
_S3 = {"GET": "GetObject", "HEAD": "GetObject", "PUT": "PutObject", "DELETE": "DeleteObject"}


@dataclass(frozen=True)
class Trip:
    function: str | None
    needs: tuple  # of (IAM action, partition key or object key or parameter name)


@cache
def grants(function):
    """Each (action, pattern) that a function's role allows."""
    found = set()
    for policy in template.properties(function).get("Policies", []):
        document = template.properties(policy["Ref"])["PolicyDocument"] if "Ref" in policy else policy
        found |= _allowed_by(document["Statement"])
    return found


@cache
def _matchers(function, action):
    return [(pattern, re.compile(translate(pattern)).match) for a, pattern in grants(function) if a == action]


def unused(used):
    """Grants that no holder used, and groups of which a member used nothing."""
    functions, groups = access.rows("functions"), access.rows("groups")

    def is_used(grant, holders):
        allowed = _allowed_by(access.statements([grant]))
        if grant[0] == "write":  # If it only ever puts, `put` is enough.
            allowed = {each for each in allowed if each[0] != "dynamodb:PutItem"}
        return any((f"{name}Function", *each) in used for name in holders for each in allowed)

    members = {group: [name for name, row in functions.items() if group in row.groups] for group in groups}
    return [
        f"{name}: {' '.join(grant)}"
        for name, row in (groups | functions).items()
        for grant in sorted(row.grants - {_UNSEEN})
        if not is_used(grant, members.get(name, [name]))
    ] + [
        f"{name}: may {group}"
        for group, row in groups.items()
        for name in members[group]
        if not any(is_used(grant, [name]) for grant in row.grants)
    ]


def _allowed_by(statements):
    """Without what depends on a parameter of the stack."""
    return {
        (action, pattern)
        for statement in statements
        for action in statement.get("Action", [])
        for pattern in _patterns(statement)
    }


def _patterns(statement):
    if keys := statement.get("Condition", {}).get("ForAllValues:StringLike"):
        return keys["dynamodb:LeadingKeys"]
    resources = statement["Resource"] if isinstance(statement["Resource"], list) else [statement["Resource"]]
    if statement["Action"][0].startswith(("ses:", "dynamodb:Scan")):
        return [""]
    return [resource.get("Fn::Sub", "").rpartition("}/")[2] for resource in resources]


def _needs(service, method, url, headers, body):
    operation = headers.get("x-amz-target", "").rpartition(".")[2]
    if service == "s3":
        key, query = unquote(urlsplit(url).path).removeprefix("/toolroll").lstrip("/"), urlsplit(url).query
        if query == "delete":
            keys = [part.partition("</Key>")[0] for part in body.decode().split("<Key>")[1:]]
            return [("s3:DeleteObject", each) for each in keys]
        if source := headers.get("x-amz-copy-source"):
            return [("s3:GetObject", unquote(source).partition("/")[2]), ("s3:PutObject", key)]
        return [(f"s3:{_S3[method]}" if key else "s3:ListBucket", key)]
    request = json.loads(body)
    if service in ("sfn", "sqs"):
        return [(f"{service.replace('sfn', 'states')}:{operation}", "")]
    if service == "sesv2":
        return [("ses:SendRawEmail", ""), ("ses:SendEmail", "")]
    if service == "ssm":
        return [(f"ssm:{operation}", request["Name"].removeprefix(parameters.path("")))]
    match operation:
        case "Scan":
            return [("dynamodb:Scan", "")]
        case "TransactWriteItems":
            writes = [each.popitem() for each in request["TransactItems"]]
            parts = [(_IN_TRANSACTION.get(kind, "ConditionCheckItem"), write) for kind, write in writes]
        case "BatchGetItem":
            parts = [(operation, {"Key": key}) for key in request["RequestItems"]["toolroll"]["Keys"]]
        case "BatchWriteItem":
            parts = [(operation, each.popitem()[1]) for each in request["RequestItems"]["toolroll"]]
        case "Query":
            parts = [(operation, {"Key": {"pk": request["ExpressionAttributeValues"][":pk"]}})]
        case _:
            parts = [(operation, request)]
    return [(f"dynamodb:{action}", (part.get("Key") or part["Item"])["pk"]["S"]) for action, part in parts]


class Watch:
    def __init__(self, aws):
        self.trips, self.denied, self.intercept = [], [], None
        dispatch, presign = aws._dispatch, bucket._presign

        def watched(*request):
            trip = Trip(lambdas.running.get(None), tuple(_needs(*request)))
            self.trips.append(trip)
            self._check(trip)
            reply = (self.intercept and self.intercept(trip)) or dispatch(*request)
            if request[0] == "s3" and reply.status == 404:  # Without this right, S3 says 403 instead.
                self._check(Trip(trip.function, (("s3:ListBucket", ""),)))
            return reply

        def signed(operation, **request):
            """Whoever uses a presigned URL has the rights of the function that signed it."""
            action = {"get_object": "s3:GetObject", "put_object": "s3:PutObject"}[operation]
            self._check(Trip(lambdas.running.get(None), ((action, request["Key"]),)))
            return presign(operation, **request)

        aws._dispatch, bucket._presign = watched, signed

    def _check(self, trip):
        for action, key in trip.needs if trip.function else ():
            patterns = [pattern for pattern, fits in _matchers(trip.function, action) if fits(key)]
            USED.update((trip.function, action, pattern) for pattern in patterns)
            if not patterns:
                self.denied.append(f"{trip.function} may not {action} on {key}")

    def reset(self):
        self.trips, self.denied, self.intercept = [], [], None
