"""How the command fails."""

import difflib
from collections.abc import Iterable

REFUSED = 2
SOFTWARE = 70
TIMED_OUT = 124


class Failure(Exception):
    """Ends the command with a message for the user."""

    def __init__(self, message: str, status: int = REFUSED) -> None:
        super().__init__(message)
        self.status = status


def suggest(word: str, choices: Iterable[str]) -> str:
    """Ends a message about an unknown word with the likely one, or else with all."""
    choices = list(choices)
    close = difflib.get_close_matches(word, choices, n=1)
    return f"did you mean {close[0]}?" if close else "choose from: " + ", ".join(choices)
