from tests.channels.widget_page import browser, visit  # noqa: F401
