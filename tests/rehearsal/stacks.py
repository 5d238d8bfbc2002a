"""A stack in ministack, made by a release's own deploy.py."""

import copy
import json
import time
from contextlib import contextmanager

from tests.rehearsal import builds
from tests.rehearsal.cloud import ACCOUNT, REGION
from tests.rehearsal.templates import names_in
from tests.rig.client import Api, eventually, ok
from toolroll.local.template import ROOT

# ministack refuses a template that has these. The mail and phone functions and their roles do without them.
_UNKNOWN_TYPES = ("AWS::SES::Receipt", "AWS::Lex::", "AWS::Connect::")
_PATIENCE = 180  # seconds. Nothing is timed here, and ministack counts a cold start against a function's 29.
_CHANNELS = {
    "MailDomain": "reply.example.com",
    "ConnectInstanceArn": f"arn:aws:connect:{REGION}:{ACCOUNT}:instance/rehearsal",
}


def _as_ministack_takes(template):
    resources = copy.deepcopy(template["Resources"])
    for resource in resources.values():  # Its gateway cannot call a function for a streamed response.
        for event in resource["Properties"].get("Events", {}).values():
            event["Properties"].pop("ResponseTransferMode", None)
            event["Properties"].pop("TimeoutInMillis", None)
    gone = {name for name, each in resources.items() if each["Type"].startswith(_UNKNOWN_TYPES)}
    kept = {name: each for name, each in resources.items() if not gone & {name, *names_in(each)}}
    everywhere = template["Globals"]["Function"] | {"Timeout": _PATIENCE}
    return template | {"Resources": kept, "Globals": {"Function": everywhere}}


class Client(Api):
    """Asks less eagerly and for longer, since it shares its processors with every cold start."""

    _last = None

    def read(self, path, **params):
        time.sleep(0.2 if self._last == (path, params) else 0)
        self._last = path, params
        return super().read(path, **params)

    def ready(self, agent):
        eventually(lambda: self.read(f"agents/{agent}")["status"] != "preparing", _PATIENCE)
        return super().ready(agent)

    def read_base(self, id):
        return super().read_base(id, _PATIENCE)

    def ended(self, trial):
        return super().ended(trial, _PATIENCE)


class Stack:
    def __init__(self, cloud, lambdas, name):
        self.cloud, self.name, self._lambdas, self.folder = cloud, name, lambdas, cloud.folder / name
        (self.folder / ".aws-sam/build").mkdir(parents=True)

    def create(self, parameters, shell, **release):
        parameters = _CHANNELS | {"WebAdapterLayer": self.cloud.empty_layer} | parameters
        return self.deploy(parameters, shell, **release)

    def deploy(self, parameters, shell, source=ROOT, build=builds.FOR_THIS_MACHINE):
        """What `make deploy` does after its build. Returns what that prints."""
        template = _as_ministack_takes(self.cloud.packaged(build))
        (self.folder / ".aws-sam/build/template.yaml").write_text(json.dumps(template))
        command = [builds.beside_sam("python"), source / "deploy.py", self.name]
        command += [f"{name}={value}" for name, value in parameters.items()]
        printed = self.cloud.run(command, self.folder, **shell)
        pages = self.cloud.client("cloudformation").get_paginator("list_stack_resources")
        self.physical = {
            each["LogicalResourceId"]: each["PhysicalResourceId"]
            for each in pages.paginate(StackName=self.name).search("StackResourceSummaries")
        }
        self.url = f"{self.cloud.url}/_aws/execute-api/{self.physical['Api']}/live"
        self.admin_key = (self.folder / f"{self.name}.admin-key").read_text()
        self._lambdas.deployed(self.physical)
        return printed

    def described(self):
        return self.cloud.client("cloudformation").describe_stacks(StackName=self.name)["Stacks"][0]

    def each(self, kind):
        """Each Output or each Parameter."""
        return {item[f"{kind}Key"]: item[f"{kind}Value"] for item in self.described()[f"{kind}s"]}

    def invoke(self, function, event):
        answer = self.cloud.client("lambda").invoke(
            FunctionName=self.physical[function], Payload=json.dumps(event)
        )
        result = json.load(answer["Payload"])
        assert "FunctionError" not in answer, result
        return result

    @contextmanager
    def new_project(self, name="Shop"):
        with Client(self.url, self.admin_key) as admin:
            project = ok(admin.post("/v1/projects", json={"name": name}), 201)
        with Client(self.url, project["api_key"], project["id"]) as api:
            yield api
