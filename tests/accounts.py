"""Users, tokens and uploads, as the admin's and the API's tests need them."""

import itertools

from django.contrib.auth.models import Permission, User
from django.test import Client
from lxml import html

from xmlsearch.tokens.models import Token

UPLOADER = ("add_document", "change_document")
EVERY_PERMISSION = "*"
MULTIPART = "multipart/form-data; boundary=fence"

_numbers = itertools.count()


def account(*codenames, **fields):
    """A member of staff with these permissions and no others."""
    user = User.objects.create_user(f"user{next(_numbers)}", **{"is_staff": True, **fields})
    wanted = Permission.objects.all()
    if codenames != (EVERY_PERMISSION,):
        wanted = wanted.filter(codename__in=codenames)
        assert len(wanted) == len(codenames)
    user.user_permissions.set(wanted)
    return user


def client_of(user, **options):
    client = Client(**options)
    client.force_login(user)
    client.user = user
    return client


def staff(*codenames):
    return client_of(account(*codenames))


def superuser():
    return client_of(account(is_superuser=True))


def bearer(user, **fields):
    """A client that sends a new token of this user's, and has no session."""
    return Client(headers=_authorization(user, **fields), enforce_csrf_checks=True)


def with_session_and_token(user):
    return client_of(user, headers=_authorization(user))


def _authorization(user, **fields):
    return {"Authorization": f"Bearer {Token(name='test', user=user, **fields).issue()}"}


def multipart(files, **fields):
    """A form's body. The test client's own encoder drops the folders from a file's name."""
    parts = [(f'name="{name}"', value) for name, value in fields.items()]
    for name, content in files.items():
        escaped = name.replace('"', "%22")
        parts.append((f'name="files"; filename="{escaped}"', content))
    body = b""
    for disposition, content in parts:
        body += f"--fence\r\nContent-Disposition: form-data; {disposition}\r\n\r\n".encode()
        body += (content if isinstance(content, bytes) else str(content).encode()) + b"\r\n"
    return body + b"--fence--\r\n"


def upload(client, files, query="", **fields):
    body = multipart(files, **fields)
    return client.generic("POST", f"/admin/upload/{query}", body, MULTIPART)


def text_of(response):
    """What a page shows, on one line."""
    return " ".join(html.fromstring(response.content.decode()).text_content().split())


def found(client, q, **parameters):
    """The files in which this client finds the words."""
    hits = client.get("/api/search", {"q": q, "limit": 100, **parameters}).json()["hits"]
    return sorted({hit["document"] for hit in hits})
