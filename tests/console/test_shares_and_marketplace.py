from playwright.sync_api import expect

from tests.rig.client import ok

CODE = 'def greet(name: str) -> str:\n    """Greet someone."""\n    return name\n'


def with_terms(api, **fields):
    return api.agent({"type": "file_search", "files": [api.upload("terms.md", "A week.")]}, **fields)


def publish(publisher, agent):
    ok(publisher.post("/v1/marketplace", json={"agent": agent}))
    return agent


def test_a_share_names_its_files_first_and_its_project_after(console, api, new_project):
    agent, friend = with_terms(api), new_project(name="Friend")
    console.sign_in(api, f"agents/{agent}")
    console.click("Share")
    expect(console.dialog).to_contain_text("terms.md")
    expect(console.dialog.locator(".copyable pre")).to_have_text(api.project)
    console.answer("Share", **{"Project id": api.project})
    console.sees("This is not another project's id")
    console.answer("Share", **{"Project id": f" {friend.project} "})
    console.sees("Shared with Friend.")
    expect(console.dialog).not_to_contain_text(friend.project)
    assert len(friend.all("agents")) == 1

    console.click("Revoke the access of Friend")
    console.click("Revoke")
    console.sees("No other project has it.")
    expect(console.field("Project id")).to_be_focused()
    assert friend.all("agents") == []


def test_a_shared_record_is_read_only_and_can_be_removed_once_it_is_gone(console, api, new_project):
    owner = new_project()
    profile = owner.create("profiles")["id"]
    owner.share("profiles", profile, api)
    console.sign_in(api, f"profiles/{profile}")
    console.sees("Shared, read-only")
    expect(console.page.locator(".verbs button")).to_have_text(["Studio", "Remove"])
    ok(owner.delete(f"/v1/profiles/{profile}"))
    console.page.reload()
    console.sees("This profile is gone")
    console.click("Remove")
    console.answer("Remove")
    console.sees("No profiles yet")
    assert api.get(f"/v1/profiles/{profile}").status_code == 404


def test_publishing_names_the_files_and_unpublishing_the_installers(console, api, new_project):
    agent, shop = with_terms(api), new_project(name="Corner shop")
    console.sign_in(api, f"agents/{agent}")
    console.click("Publish")
    expect(console.dialog).to_contain_text("terms.md")
    assert shop.get(f"/v1/marketplace/{agent}").status_code == 404
    console.answer("Publish")
    expect(console.button("Unpublish")).to_be_focused()
    ok(shop.post(f"/v1/marketplace/{agent}/install"))
    console.click("Unpublish")
    expect(console.dialog).to_contain_text("Corner shop")
    console.answer("Unpublish")
    expect(console.dialog).to_have_count(0)
    assert shop.all("agents") == []
    console.click("Share")
    console.sees("No other project has it.")


def test_an_agent_is_found_read_installed_reviewed_and_uninstalled(console, api, new_project):
    publisher = new_project(name="Makers")
    app = publisher.create("apps", code=CODE, permissions=["contacts"])["id"]
    http = {
        "type": "http",
        "name": "log",
        "description": "Log",
        "method": "POST",
        "url": "https://a.example/x",
    }
    agent = publish(publisher, publisher.agent({"type": "plugin", "app": app}, http, name="Welcomer"))
    publish(publisher, publisher.agent(name="Another"))
    console.sign_in(api, "marketplace")
    console.field("Search the marketplace").fill("makers welcomer")
    expect(console.page.locator(".listing h2")).to_have_text(["Welcomer"])
    console.page.get_by_text("What it can do").click()
    console.sees("It can send data to a.example.")
    expect(console.page.locator(".listing")).not_to_contain_text(app)

    console.click("Install Welcomer")
    expect(console.dialog).to_contain_text("read and change all your contacts")
    console.answer("Consent")
    console.sees("You have consented")
    expect(console.page.locator(".verbs button")).to_have_text(["Studio", "Uninstall"])

    publisher.change("apps", app, permissions=["files"])
    console.visit("agents")
    console.click("Review Welcomer, which has changed")
    console.answer("Consent")
    expect(console.page.get_by_role("button", name="Review")).to_have_count(0)
    expect(console.page.get_by_role("link", name="Welcomer")).to_be_focused()
    assert api.read(f"agents/{agent}/consent")["status"] == "current"

    console.visit("marketplace?q=welcomer")
    console.click("Uninstall Welcomer")
    console.answer("Uninstall")
    expect(console.button("Install Welcomer")).to_be_focused()
    assert api.all("agents") == []


def test_a_listing_is_unpublished_by_its_owner_and_not_installed_by_a_member(
    console, api, new_project, new_key
):
    publisher = new_project()
    publish(publisher, publisher.agent(name="Teapot adviser"))
    console.sign_in(new_key(), "marketplace?q=teapot")
    console.sees("An owner of your project can install it.")
    expect(console.page.locator(".listing button")).to_have_count(0)
    console.sign_in(publisher, "marketplace?q=teapot")
    console.click("Unpublish Teapot adviser")
    console.answer("Unpublish")
    console.sees("No matches")


def test_a_restore_or_studio_asks_before_it_exposes_a_file(console, api, new_project):
    agent, tools = with_terms(api), console.region("Tools")
    api.change("agents", agent, tools=[])
    api.share("agents", agent, new_project())
    console.sign_in(api, f"agents/{agent}")
    console.click("History")
    console.click("Restore revision 1")
    console.click("Restore")
    console.click("Let them read it")
    expect(tools).to_contain_text("File search")

    console.click("Studio")
    text = console.field("Document").input_value()
    console.answer("Save", Document=text.replace("file_search", "code_interpreter"))
    console.click("Keep it private")
    console.sees("Nothing was changed")
    console.answer("Save")
    console.click("Let them read it")
    expect(tools).to_contain_text("Code interpreter")
