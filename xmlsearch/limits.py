"""Every limit of the product, and the error that input past one of them raises."""

MB = 1 << 20

BLOCK_BYTES = 8 * MB
MERGED_BLOCK_BYTES = 128 * MB
MERGING_MEMORY = 420 * MB  # XML that is unusually dense is merged into smaller blocks

RECORD_BYTES = 32 * MB
NESTING = 256
DISTINCT_PATHS = 100_000

UPLOAD_BYTES = 16_384 * MB
UPLOAD_FILES = 10_000
ARCHIVE_MEMBERS = 1_000_000
ARCHIVE_NESTING = 3
# An archive may always unpack to the allowance, and beyond it to this multiple of its own size.
ARCHIVE_EXPANSION = 200
ARCHIVE_ALLOWANCE = 256 * MB
FILE_NAME_BYTES = 1_000
COMPANION_BYTES = 32 * MB

JOB_ATTEMPTS = 3
LOGIN_ATTEMPTS_FROM_ADDRESS = 10
LOGIN_ATTEMPTS = 100
LOGIN_MINUTES = 15

QUERY_CHARACTERS = 4_000
QUERY_WORDS = 500
QUERY_NESTING = 30
WILDCARD_WORDS = 100_000
PAGING_DEPTH = 100_000
PAGE_ROWS = 1_000
GROUP_HITS = 20
FILTERS = 10
EXPORT_COLUMNS = 100
CELL_CHARACTERS = 32_000  # what a spreadsheet holds in one cell of a CSV file


class Refusal(Exception):
    """Input that the product will not take, with a cause that a person can act on."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}" if self.line else self.cause


def check_length(subject: str, typed: str) -> None:
    """Refuses a query, tag or path that is too long. `subject` opens the message."""
    if len(typed) > QUERY_CHARACTERS:
        raise Refusal(f"{subject} is over the limit of {QUERY_CHARACTERS:,} characters.")


def check_nesting(depth: int) -> None:
    if depth > NESTING:
        raise Refusal(f"elements are nested deeper than the limit of {NESTING} levels")
