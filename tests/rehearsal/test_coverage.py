"""It runs last, and fails unless the rest of the rehearsal has run."""

from toolroll.local import template


def test_every_function_has_done_work_under_its_role(lambdas):
    worked = {
        function.name
        for function in lambdas.functions.values()
        if function.has_succeeded
        and (function.has_used_the_table or "Policies" not in template.properties(function.name))
    }
    assert sorted(set(template.functions()) - worked) == []
