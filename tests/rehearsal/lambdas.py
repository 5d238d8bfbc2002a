"""Where ministack sends every invocation, in place of running the function itself.

It would run one among its own packages, unzip the layers at each cold start, and find no Web Adapter. Here a
function gets the code, layers, settings and role that were deployed for it, and nothing else.
"""

import hashlib
import io
import json
import os
import threading
import traceback
import zipfile
from contextlib import ExitStack
from pathlib import Path

import httpx2

from tests.rehearsal import builds
from tests.rehearsal.cloud import ACCOUNT, REGION
from tests.rehearsal.runtimes import behind_the_web_adapter, under_the_runtime_client
from tests.rig.loopback import Server
from toolroll.local import template

# Lambda takes on a function's role by itself. Here the account does, so the role has to trust it.
_TRUST = {"Service": "lambda.amazonaws.com", "AWS": f"arn:aws:iam::{ACCOUNT}:root"}
_TRUST_POLICY = {
    "Version": "2012-10-17",
    "Statement": [{"Effect": "Allow", "Principal": _TRUST, "Action": "sts:AssumeRole"}],
}


class Function:
    """One instance, which takes one event at a time."""

    def __init__(self, name, deployed):
        self.name, self.configuration, self.code = name, deployed["Configuration"], deployed["Code"]
        self.role, self.busy, self.stopping = self.configuration["Role"], threading.Lock(), ExitStack()
        self.invoke, self.has_succeeded, self.has_used_the_table = None, False, False


class Lambdas(Server):
    def __init__(self, cloud):
        self.cloud, self.endpoints = cloud, {}
        self.functions, self.signers = {}, {}  # by physical name, and by access key id
        self.crashes, self._unzipping = [], threading.Lock()
        super().__init__()

    def __exit__(self, *_):
        for function in self.functions.values():
            function.stopping.close()
        super().__exit__()

    def settings_for(self, stacks):
        """ministack takes a proxy for each function by name, and makes that name from the logical id."""
        hashes = {
            f"{stack}-{name}": hashlib.sha256(f"{stack}:{name}".encode()).hexdigest()[:13].upper()
            for stack in stacks
            for name in template.functions()
        }
        self._proxied = {f"{start}-{end}" for start, end in hashes.items()}
        return {f"MINISTACK_LAMBDA_PROXY_{name}": self.url for name in self._proxied}

    def deployed(self, physical):
        """As on Lambda, a deployment ends the instances of the one before."""
        for name in physical.keys() & template.functions():
            assert physical[name] in self._proxied
            old = self.functions.get(physical[name])
            function = Function(name, self.cloud.client("lambda").get_function(FunctionName=physical[name]))
            # Now, so that no request waits for the unzipping.
            function.layers = [self._layer(each["Arn"]) for each in function.configuration["Layers"]]
            self.functions[physical[name]] = function
            if old:
                old.stopping.close()

    def answer(self, received, exchange):
        function = self.functions[received.headers["x-amzn-lambda-function-name"]]
        try:
            with function.busy:
                function.invoke = function.invoke or function.stopping.enter_context(self._start(function))
                result = function.invoke(received.json())
        except Exception:
            self.crashes.append(f"{function.name}: {traceback.format_exc()}")
            return exchange.reply(self.crashes[-1], 500)
        told = result if isinstance(result, dict) else {}
        function.has_succeeded |= told.get("statusCode", 200) < 400 and not told.get("batchItemFailures")
        return exchange.reply(json.dumps(result))

    def _start(self, function):
        configuration = function.configuration
        name, settings = configuration["FunctionName"], configuration["Environment"]["Variables"]
        code = self._unzipped(configuration["CodeSha256"], function.code["Location"])
        environment = self.cloud.environment | self.endpoints | settings | self._credentials(function)
        environment |= {
            "PATH": os.pathsep.join([str(builds.RUNTIME_PYTHON.parent), os.defpath]),
            "PYTHONPATH": os.pathsep.join(str(layer / "python") for layer in function.layers),
            "PYTHONDONTWRITEBYTECODE": "1",
            "LAMBDA_TASK_ROOT": str(code),
            "AWS_LAMBDA_FUNCTION_NAME": name,
            "AWS_REGION": REGION,
        }
        start = behind_the_web_adapter if "AWS_LAMBDA_EXEC_WRAPPER" in settings else under_the_runtime_client
        return start(configuration, code, environment, self.cloud.folder / f"{name}.log")

    def _credentials(self, function):
        self.cloud.client("iam").update_assume_role_policy(
            RoleName=function.role.rpartition("/")[2], PolicyDocument=json.dumps(_TRUST_POLICY)
        )
        session = self.cloud.client("sts").assume_role(RoleArn=function.role, RoleSessionName=function.name)
        keys = session["Credentials"]
        self.signers[keys["AccessKeyId"]] = function
        return {
            "AWS_ACCESS_KEY_ID": keys["AccessKeyId"],
            "AWS_SECRET_ACCESS_KEY": keys["SecretAccessKey"],
            "AWS_SESSION_TOKEN": keys["SessionToken"],
        }

    def _layer(self, arn):
        content = self.cloud.client("lambda").get_layer_version_by_arn(Arn=arn)["Content"]
        return self._unzipped(content["CodeSha256"], content["Location"])

    def _unzipped(self, digest, url):
        folder = self.cloud.folder / "unzipped" / digest.replace("/", "_")
        with self._unzipping:
            if not folder.exists():
                url = httpx2.URL(url).copy_with(host="127.0.0.1", port=self.cloud.port)
                with zipfile.ZipFile(
                    io.BytesIO(httpx2.get(url, timeout=120, trust_env=False).content)
                ) as zipped:
                    for member in zipped.infolist():
                        Path(zipped.extract(member, folder)).chmod(member.external_attr >> 16 & 0o777)
        return folder
