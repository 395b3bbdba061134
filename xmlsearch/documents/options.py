"""A collection's settings, as far as they decide how its files are read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    language: str = "en"
    record_tag: str = ""
    excluded_paths: tuple[str, ...] = ()
