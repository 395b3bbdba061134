import hashlib
import secrets
from datetime import timedelta
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.utils import timezone

PREFIX = "xmlsearch_"
# Recording every use would make each search wait for a write to the database.
_USE_PRECISION = timedelta(hours=1)


def _digest(secret: str) -> str:
    """A quick hash will do: 256 random bits cannot be guessed the way a password can."""
    return hashlib.sha256(secret.encode()).hexdigest()


class TokenManager(models.Manager["Token"]):
    def redeem(self, secret: str) -> Token | None:
        """The token with this secret, if it may be used now."""
        valid = self.filter(user__is_active=True).exclude(expires__lt=timezone.localdate())
        token = valid.select_related("user").filter(digest=_digest(secret)).first()
        now = timezone.now()
        if token and not (token.last_used and now - token.last_used < _USE_PRECISION):
            self.filter(pk=token.pk).update(last_used=now)
        return token


class Token(models.Model):
    name = models.CharField(max_length=100, help_text="What it is for, such as nightly import.")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="tokens",
        help_text="The token sees the collections that this user sees, and has their permissions.",
    )
    read_only = models.BooleanField(
        default=False, help_text="Can search and export, but cannot upload or delete."
    )
    expires = models.DateField(
        null=True, blank=True, help_text="The last day on which it works. Never, if empty."
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created = models.DateTimeField(default=timezone.now, editable=False)
    last_used = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[TokenManager] = TokenManager()

    def __str__(self) -> str:
        return self.name

    def issue(self) -> str:
        """Save the token with a new secret, and return that."""
        secret = PREFIX + secrets.token_urlsafe(32)
        self.digest = _digest(secret)
        self.save()
        return secret
