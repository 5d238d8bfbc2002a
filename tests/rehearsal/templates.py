"""What CloudFormation would do to a stack of one translated template, given another."""

import re

_NAMES_IN_SUB = re.compile(r"\$\{(\w+)")


def names_in(value):
    """Of the resources and parameters that a part of a template refers to."""
    match value:
        case {"Ref": name} | {"Fn::GetAtt": [name, _]}:
            return {name}
        case {"Fn::GetAtt": str(path)}:
            return {path.partition(".")[0]}
        case {"Fn::Sub": str(text)}:
            return set(_NAMES_IN_SUB.findall(text))
        case {"Fn::Sub": [text, values]}:
            return set(_NAMES_IN_SUB.findall(text)) | names_in(values)
        case dict():
            return names_in(list(value.values()))
        case list():
            return {name for each in value for name in names_in(each)}
    return set()


def _at(value, path):
    """Each value at a schema's pointer, in which `*` stands for the items of a list."""
    if not path or not isinstance(value, dict | list) or any(str(key).startswith("Fn::") for key in value):
        return [value]
    inner = value if isinstance(value, list) else [value.get(path[0])]
    return [found for each in inner for found in _at(each, path[1:])]


def lost(old, new, create_only):
    """Why each resource of `old` would or might be deleted or replaced, by its logical id."""
    found = {}
    for name, was in old["Resources"].items():
        now = new["Resources"].get(name)
        if not now or now["Type"] != was["Type"]:
            found[name] = "deleted"
        elif "Condition" in now and _condition(new, now) != _condition(old, was):
            found[name] = "under another condition"
    while (
        more := {  # What is made again has a new id, which changes the properties that refer to it.
            name: f"replaced for {pointer}"
            for name, was in old["Resources"].items()
            if name not in found
            for pointer in create_only[was["Type"]]
            for path in [pointer.split("/")[2:]]
            for now in [_at(new["Resources"][name].get("Properties", {}), path)]
            if now != _at(was.get("Properties", {}), path) or names_in(now) & found.keys()
        }
    ):
        found |= more
    return found


def _condition(template, value):
    """A resource's condition, with those that it names written out."""
    match value:
        case {"Condition": name}:
            return _condition(template, template["Conditions"][name])
        case {"Type": _}:
            return None
        case dict():
            return {key: _condition(template, each) for key, each in value.items()}
        case list():
            return [_condition(template, each) for each in value]
    return value
