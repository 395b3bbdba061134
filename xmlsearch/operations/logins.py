"""Django's password login, with a limit on failed attempts."""

import logging
from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone

from xmlsearch import limits
from xmlsearch.models import LoginAttempt

logger = logging.getLogger(__name__)


class LimitedBackend(ModelBackend):
    """Limits attempts per address, so a stranger cannot easily lock a user out, and in all."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        if request is None or username is None:
            return super().authenticate(request, username, password, **kwargs)
        window = timedelta(minutes=limits.LOGIN_MINUTES)
        LoginAttempt.objects.filter(at__lt=timezone.now() - window).delete()
        # Recorded before it is judged, so that attempts made at once count against each other.
        attempt = LoginAttempt.objects.create(username=username[:150], address=_address(request))
        everywhere = LoginAttempt.objects.filter(username=attempt.username)
        here = everywhere.filter(address=attempt.address)
        for attempts, limit in (
            (here, limits.LOGIN_ATTEMPTS_FROM_ADDRESS),
            (everywhere, limits.LOGIN_ATTEMPTS),
        ):
            if attempts.count() > limit:
                attempt.delete()
                logger.warning("too many failed logins as %r from %r", username, attempt.address)
                # Django's login forms show this in place of "wrong password".
                raise ValidationError(
                    f"Too many failed logins: the limit is {limit} in "
                    f"{limits.LOGIN_MINUTES} minutes. Try again later."
                )
        user = super().authenticate(request, username, password, **kwargs)
        if user:
            here.delete()
        return user


def _address(request: HttpRequest) -> str:
    """The last hop that a proxy reports. Forging it only leads to the overall limit."""
    hops: str = request.headers.get("X-Forwarded-For") or request.META.get("REMOTE_ADDR", "")
    return hops.rpartition(",")[2].strip()[:45]
