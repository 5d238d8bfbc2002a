"""The three parts of a role that ministack does not enforce, each held by a server in the function's way."""

import base64
import json
import re
from email import message_from_bytes, policy
from email.utils import parseaddr
from fnmatch import fnmatchcase
from functools import cache
from urllib.parse import unquote

import httpx2

from tests.rehearsal.cloud import ACCOUNT, REGION
from tests.rig import roles
from tests.rig.bedrock import ScriptedBedrock
from tests.rig.loopback import Server


class Guard:
    def __init__(self, lambdas):
        self.lambdas, self.iam, self.denied = lambdas, lambdas.cloud.client("iam"), []
        super().__init__()

    def signer_of(self, received):
        return self.lambdas.signers[re.search(r"Credential=(\w+)", received.headers["authorization"])[1]]

    def allows(self, function, action, resource):
        """By ministack's own evaluator."""
        [result] = self.iam.simulate_principal_policy(
            PolicySourceArn=function.role, ActionNames=[action], ResourceArns=[resource]
        )["EvaluationResults"]
        return result["EvalDecision"] == "allowed"

    def refuse(self, exchange, function, what):
        self.denied.append(f"{function.name} may not {what}")
        exchange.reply({"message": self.denied[-1]}, 403, x_amzn_errortype="AccessDeniedException")


class Partitions(Guard, Server):
    """ministack gives its evaluator no `dynamodb:LeadingKeys`, and so lets a role into every partition."""

    def __init__(self, lambdas):
        self._onward = httpx2.Client(base_url=lambdas.cloud.url, timeout=60, trust_env=False)
        self.granted_to = cache(self._granted_to)
        super().__init__(lambdas)

    def __exit__(self, *_):
        super().__exit__()
        self._onward.close()

    def answer(self, received, exchange):
        function = self.signer_of(received)
        table = function.configuration["Environment"]["Variables"]["TOOLROLL_TABLE"]
        body = received.body.replace(table.encode(), b"toolroll")
        for action, key in roles._needs("dynamodb", "POST", "/", received.headers, body):
            if not any(a == action and fnmatchcase(key, each) for a, each in self.granted_to(function)):
                return self.refuse(exchange, function, f"{action} on {key}")
        answer = self._onward.post("/", headers=received.headers, content=received.body)
        function.has_used_the_table |= answer.is_success
        return exchange.reply(answer.content, answer.status_code, content_type=answer.headers["content-type"])

    def _granted_to(self, function):
        role = {"RoleName": function.role.rpartition("/")[2]}
        documents = [
            self.iam.get_role_policy(**role, PolicyName=name)["PolicyDocument"]
            for name in self.iam.list_role_policies(**role)["PolicyNames"]
        ]
        for attached in self.iam.list_attached_role_policies(**role)["AttachedPolicies"]:
            if f":{ACCOUNT}:" in (arn := attached["PolicyArn"]):
                id = self.iam.get_policy(PolicyArn=arn)["Policy"]["DefaultVersionId"]
                version = self.iam.get_policy_version(PolicyArn=arn, VersionId=id)["PolicyVersion"]
                documents.append(version["Document"])
        return {
            (action, pattern)
            for document in documents
            for statement in document["Statement"]
            for action in statement["Action"]
            for pattern in statement.get("Condition", {})
            .get("ForAllValues:StringLike", {})
            .get("dynamodb:LeadingKeys", ["*"])
        }


class Bedrock(Guard, ScriptedBedrock):
    """The scripted Bedrock is not in ministack."""

    def answer(self, received, exchange):
        function, (_, _, model, verb) = self.signer_of(received), map(unquote, received.path.split("/"))
        action = "bedrock:InvokeModel" + "WithResponseStream" * (verb == "converse-stream")
        # A profile needs the right on itself, and on its model in whichever region it chooses.
        plain = re.sub(r"^(us|eu|apac|global)\.", "", model)
        resources = [f"arn:aws:bedrock:{REGION if plain == model else 'us-west-2'}::foundation-model/{plain}"]
        resources += [f"arn:aws:bedrock:{REGION}:{ACCOUNT}:inference-profile/{model}"] * (plain != model)
        if not all(self.allows(function, action, each) for each in resources):
            return self.refuse(exchange, function, f"{action} on {model}")
        return super().answer(received, exchange)


class Outbox(Guard, Server):
    """ministack asks for the right to send on `*`, where SES asks for it on the identity and the set."""

    def __init__(self, lambdas):
        self.sent = []
        super().__init__(lambdas)

    def answer(self, received, exchange):
        function, request = self.signer_of(received), json.loads(received.body)
        mail = message_from_bytes(base64.b64decode(request["Content"]["Raw"]["Data"]), policy=policy.default)
        names = [f"identity/{parseaddr(mail['From'])[1].partition('@')[2]}"]
        names += [f"configuration-set/{name}" for name in [request.get("ConfigurationSetName")] if name]
        for name in names:
            if not self.allows(function, "ses:SendRawEmail", f"arn:aws:ses:{REGION}:{ACCOUNT}:{name}"):
                return self.refuse(exchange, function, f"send mail with {name}")
        self.sent.append(mail)
        return exchange.reply({"MessageId": f"sent-{len(self.sent)}"})
