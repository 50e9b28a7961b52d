"""How the command fails."""

import difflib
import errno
from collections.abc import Iterable

REFUSED = 2
SOFTWARE = 70
TIMED_OUT = 124
INTERRUPTED = 130

CURES = {
    errno.ENOSPC: "free some space on that disk",
    errno.EDQUOT: "free some space on that disk",
    errno.EFBIG: "raise `ulimit -f`",
    errno.ENOMEM: "free some memory, or raise `ulimit -v`",
    errno.EMFILE: "raise `ulimit -n`",
}


class Failure(Exception):
    """Ends the command with a message for the user."""

    def __init__(self, message: str, status: int = REFUSED) -> None:
        super().__init__(message)
        self.status = status


def cause(error: OSError) -> str:
    """What the system says, and the cure if it has run out of something."""
    return "; ".join(filter(None, [error.strerror or str(error), CURES.get(error.errno or 0)]))


def suggest(word: str, choices: Iterable[str]) -> str:
    """Ends a message about an unknown word with the likely one, or else with all."""
    choices = list(choices)
    close = difflib.get_close_matches(word, choices, n=1)
    return f"did you mean {close[0]}?" if close else "choose from: " + ", ".join(choices)
