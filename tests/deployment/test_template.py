import copy
import json
import re
import subprocess
import sys
from collections import Counter
from importlib.metadata import packages_distributions

import pytest
from samtranslator.translator.transform import transform

from infra import access
from infra.generate import generate
from tests.rig.roles import grants, unused
from toolroll.api.openapi import document
from toolroll.local import template

DISTRIBUTIONS = packages_distributions()
CALL_MODELS = {"Run", "Doors", "Widget", "Phone", "Reply", "Creation", "Knowledge", "Indexing", "Trying"}


@pytest.fixture(scope="module")
def translated():
    """The CloudFormation that SAM makes of template.yaml, which is what AWS acts on."""
    source = copy.deepcopy(template.template())
    for resource in source["Resources"].values():
        for name in resource["Properties"].keys() & {"CodeUri", "ContentUri", "DefinitionUri"}:
            resource["Properties"][name] = "s3://artefacts/code.zip"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        return transform(source, {"AdminKeySha256": "0" * 64}, None)["Resources"]


def test_the_template_is_what_its_sources_make():
    assert (template.ROOT / "template.yaml").read_bytes() == generate().encode(), "Run `make template`."


def test_the_templates_routes_are_the_openapi_documents(connect):
    served = connect().get("/openapi.json").json()
    operations = {
        (m.upper(), path): op for path, methods in served["paths"].items() for m, op in methods.items()
    }
    assert sorted((route.method, route.path) for route in template.routes()) == sorted(operations)
    names = [operation["operationId"] for operation in operations.values()]
    assert len(set(names)) == len(names)
    assert {"list_agents", "list_chats", "create_run"} <= set(names)


def test_every_reference_in_the_openapi_document_resolves():
    references = {
        part.partition('"')[0] for part in json.dumps(document()).split("#/components/schemas/")[1:]
    }
    assert references <= document()["components"]["schemas"].keys()


def test_exactly_the_routes_behind_the_web_adapter_stream(translated):
    paths = translated["Api"]["Properties"]["Body"]["paths"]
    for route in template.routes():
        integration = paths[route.path][route.method.lower()]["x-amazon-apigateway-integration"]
        streams = "response-streaming-invocations" in json.dumps(integration["uri"])
        assert streams == route.streams == (template.properties(route.function).get("Handler") == "run.sh")
        assert (integration.get("responseTransferMode") == "STREAM") == streams
    for long in (paths["/v1/runs"]["post"], paths["/v1/runs/{id}/events"]["get"]):
        assert long["x-amazon-apigateway-integration"]["timeoutInMillis"] == 900_000


def test_every_role_is_confined_to_named_actions_and_kinds_of_data():
    functions = set(template.functions()) - {"RemovalFunction"}  # It deletes whatever a project has.
    every_grant = {grant for function in functions for grant in grants(function)}
    removal_sees = {kind for action, kind in grants("RemovalFunction") if re.search("Get|Query|Put", action)}
    assert removal_sees == {"credential#*", "keys#*", "plans#*", "projects"}
    assert not [grant for grant in every_grant if "*" in grant[0] or grant[1].startswith("*")]

    def who(action, pattern):
        return {
            name.removesuffix("Function")
            for name in template.functions()
            if (action, pattern) in grants(name)
        }

    assert who("dynamodb:PutItem", "credential#*") == {"Access"}
    discovers = {"Create", "Update", "Trials"}
    assert (
        who("ssm:GetParameter", "secrets-key")
        == {"Run", "Doors", "Widget", "Phone", "Reply", "Secrets", "Tools"} | discovers
    )
    assert who("dynamodb:DeleteItem", "ledger#*") == who("dynamodb:UpdateItem", "ledger#*") == set()
    assert who("ssm:GetParameter", "openai-api-key") == who("ssm:GetParameter", "providers/*") == CALL_MODELS


def test_only_functions_that_call_models_may_call_bedrock_and_only_if_the_stack_uses_it(translated):
    models = ["*::foundation-model", "*:${AWS::AccountId}:inference-profile"]
    models += ["*:${AWS::AccountId}:application-inference-profile"]
    allow = {
        "Effect": "Allow",
        "Action": ["bedrock:InvokeModel", "bedrock:InvokeModelWithResponseStream"],
        "Resource": [{"Fn::Sub": f"arn:${{AWS::Partition}}:bedrock:{each}/*"} for each in models],
    }
    assert {name for name, resource in translated.items() if "bedrock:" in json.dumps(resource)} == {
        f"{name}FunctionRole" for name in CALL_MODELS
    }
    for name in CALL_MODELS:
        [policy] = translated[f"{name}FunctionRole"]["Properties"]["Policies"]
        assert [each for each in policy["PolicyDocument"]["Statement"] if "bedrock:" in json.dumps(each)] == [
            {"Fn::If": ["HasBedrock", allow, {"Ref": "AWS::NoValue"}]}
        ]
        settings = translated[f"{name}Function"]["Properties"]["Environment"]["Variables"]
        assert settings["TOOLROLL_PROVIDER_API"] == {"Ref": "ProviderApi"}
    either = [
        {"Fn::Equals": [{"Ref": "ProviderApi"}, "bedrock"]},
        {"Fn::Equals": [{"Ref": "UsesBedrock"}, "true"]},
    ]
    assert template.template()["Conditions"]["HasBedrock"] == {"Fn::Or": either}
    parameters = template.template()["Parameters"]
    assert (parameters["ProviderApi"]["Default"], parameters["UsesBedrock"]["Default"]) == (
        "responses",
        "false",
    )


@pytest.mark.parametrize(
    ("never", "found"),
    [
        ("nothing", []),
        ("GetFunction .* apps#", ["Get: read apps"]),
        ("FilesFunction s3:PutObject uploads/", ["Files: write uploads/"]),
        ("CreateFunction dynamodb:UpdateItem apps#", ["Create: write apps"]),
        ("PhoneFunction .* secrets#", []),
        ("(Run|Doors|Widget|Phone|Reply)Function .* secrets#", ["run a turn: read secrets"]),
        ("GetFunction .* credential#", ["Get: may check an API key"]),
    ],
)
def test_the_audit_names_each_grant_that_is_broader_than_its_use(never, found):
    everything = {(function, *grant) for function in template.functions() for grant in grants(function)}
    assert unused({use for use in everything if not re.match(never, " ".join(use))}) == found


def test_a_right_that_the_table_has_no_word_for_is_refused():
    with pytest.raises(ValueError, match=r"`list: \[files/\]`"):
        access.statements([("list", "files/")])


def layers_of(function):
    listed = template.properties(function).get("Layers", [])
    return ("CoreLayer", *sorted({layer.get("Ref", "CoreLayer") for layer in listed} - {"CoreLayer"}))


LOAD_IN_TURN = """
import runpy, sys
for folder in sys.argv[1:]:
    runpy.run_path(f"{folder}/handler.py")
    print(*sys.modules)
"""


@pytest.mark.parametrize("own", sorted(set(map(layers_of, template.functions()))), ids="+".join)
def test_a_function_imports_nothing_from_a_layer_that_it_lacks(own):
    """Functions with the same layers share a process, since its imports are those of all of them."""
    lacking = {"toolroll.local", "toolroll.cli", "ministack"}
    for name, resource in template.template()["Resources"].items():
        if resource["Type"] == "AWS::Serverless::LayerVersion" and name not in own:
            listed = (template.ROOT / resource["Properties"]["ContentUri"] / "requirements.in").read_text()
            names = {line.lower() for line in listed.splitlines()}
            lacking |= {
                module
                for module, dists in DISTRIBUTIONS.items()
                if dists[0].lower().replace("_", "-") in names
            }
    functions = [function for function in template.functions() if layers_of(function) == own]
    folders = [template.properties(function)["CodeUri"] for function in functions]
    shown = subprocess.check_output(
        [sys.executable, "-c", LOAD_IN_TURN, *folders], cwd=template.ROOT, text=True
    )
    for function, imported in zip(functions, shown.splitlines(), strict=True):
        assert not lacking & set(imported.split()), function


def test_nothing_runs_on_a_clock_or_is_kept_running(translated):
    pay_by_use = """
        ApiGateway::Deployment ApiGateway::RestApi ApiGateway::Stage DynamoDB::Table Events::Rule IAM::Role
        IAM::ManagedPolicy Lambda::EventSourceMapping Lambda::Function Lambda::LayerVersion
        Lambda::Permission Logs::LogGroup S3::Bucket S3::BucketPolicy SES::ReceiptRule SES::ReceiptRuleSet
        SNS::Topic SQS::Queue StepFunctions::StateMachine Lex::Bot Lex::BotAlias Lex::BotVersion
        SES::ConfigurationSet SES::ConfigurationSetEventDestination
        Connect::ContactFlow Connect::IntegrationAssociation
    """
    # An alarm is the one thing that has a price while idle.
    assert {r["Type"].removeprefix("AWS::") for r in translated.values()} - {*pay_by_use.split()} == {
        "CloudWatch::Alarm"
    }
    assert not re.search("Schedule|Provisioned|CacheCluster", json.dumps(translated))
    assert translated["Table"]["Properties"]["BillingMode"] == "PAY_PER_REQUEST"


def test_data_outlives_the_stack_and_can_be_restored(translated):
    table, bucket = translated["Table"], translated["Bucket"]
    assert {r[policy] for r in (table, bucket) for policy in ("DeletionPolicy", "UpdateReplacePolicy")} == {
        "Retain",
        "RetainExceptOnCreate",
    }
    assert table["Properties"]["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]
    assert bucket["Properties"]["VersioningConfiguration"]["Status"] == "Enabled"


def test_every_log_expires_and_every_alarm_tells_someone(translated):
    def each(kind):
        return [resource["Properties"] for resource in translated.values() if resource["Type"] == kind]

    assert {function["LoggingConfig"]["LogGroup"]["Ref"] for function in each("AWS::Lambda::Function")} == {
        "Logs"
    }
    assert translated["Logs"]["Properties"]["RetentionInDays"] == 30
    alarms = each("AWS::CloudWatch::Alarm")
    assert {alarm["MetricName"] for alarm in alarms} == {
        "ApproximateNumberOfMessagesVisible",
        "AsyncEventsDropped",
        "5XXError",
        "FailedRuns",
        "FailedDeliveries",
    }
    assert all(alarm["AlarmActions"] == [{"Ref": "Alarms"}] for alarm in alarms)


def test_the_stack_is_within_awss_own_limits(translated):
    assert len(translated) < 500
    for role in (each["Properties"] for each in translated.values() if each["Type"] == "AWS::IAM::Role"):
        # No ARN that a reference stands for is longer than this, even with the longest of stack names.
        text = json.dumps(role.get("Policies"), separators=(",", ":"))
        assert len(re.sub(r'{"(Ref|Fn::GetAtt|Fn::Sub)":".*?"}', "x" * 250, text)) < 10_240
    assert (
        max(Counter(route.function for route in template.routes()).values()) <= 40
    )  # a function's 20 KB policy
    assert (
        template.properties("Replies")["VisibilityTimeout"] >= template.properties("ReplyFunction")["Timeout"]
    )
    optional = [r for r in translated.values() if r["Type"].split("::")[1] in ("SES", "Lex", "Connect")]
    assert {resource.get("Condition") for resource in optional} == {"HasMail", "NeedsRuleSet", "HasPhone"}
