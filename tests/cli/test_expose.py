PAY = "name: Desk\ntools:\n  - type: table\n    name: pay\n    file: pay.csv\n"


def test_attaching_a_file_to_a_shared_agent_takes_expose(toolroll, write, api, new_project):
    toolroll("apply", write("desk.yaml", "name: Desk\n"))
    [agent] = api.all("agents")
    api.share("agents", agent["id"], new_project(name="Rival"))
    write("pay.csv", "name,salary\nAnn,50000\n")
    told = toolroll("apply", write("desk.yaml", PAY), exits=1).stderr
    assert all(part in told for part in ("desk.yaml:5", "Rival", "could read pay.csv", "--expose"))
    assert (api.all("files"), api.all("agents")[0]["tools"]) == ([], [])
    toolroll("apply", "desk.yaml", "--expose")
    assert api.all("agents")[0]["readings"][0]["rows"] == 1
