"""The person at the browser: logs in and answers the consent pages of Gitea and oidc-provider."""

from html.parser import HTMLParser
from urllib.parse import urljoin

import requests


def session():
    client = requests.Session()
    client.trust_env = False
    return client


class Forms(HTMLParser):
    """A page's forms, as a map from each one's action to its hidden fields."""

    def __init__(self, page):
        super().__init__()
        self.url = page.url
        self.by_action = {}
        self.fields = {}
        self.feed(page.text)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.fields = self.by_action.setdefault(urljoin(self.url, attrs.get("action", "")), {})
        elif tag == "input" and attrs.get("type") == "hidden":
            self.fields[attrs["name"]] = attrs.get("value", "")


def submit(client, page, action, **fields):
    """Sends the form on `page` whose address contains `action`, and returns the page that follows."""
    forms = [(url, hidden) for url, hidden in Forms(page).by_action.items() if action in url]
    assert forms, f"no {action} form at {page.url} ({page.status_code}):\n{page.text[-1500:]}"
    url, hidden = forms[0]
    return client.post(url, hidden | fields)


def consent(client, page):
    page = submit(client, page, "/interaction/", login="alice", password="any")
    return submit(client, page, "/interaction/")


def approve_code(url):
    with session() as client:
        consent(client, client.get(url)).raise_for_status()


def refuse_code(url):
    with session() as client:
        client.get(client.get(url).url + "/abort")


def answer_device(url, user_code, approve=True):
    with session() as client:
        page = submit(client, client.get(url.partition("?")[0]), "/device", user_code=user_code)
        if approve:
            consent(client, submit(client, page, "/device")).raise_for_status()
        else:
            submit(client, page, "/device", abort="yes")


def approve_on_gitea(gitea, url):
    with session() as client:
        login = client.get(f"{gitea.url}/user/login")
        submit(client, login, "/user/login", user_name=gitea.user, password=gitea.password)
        submit(client, client.get(url), "/login/oauth/grant", granted="true").raise_for_status()
