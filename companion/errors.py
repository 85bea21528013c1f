"""The one error that users see."""


class CompanionError(Exception):
    """Something could not be done. The message is one sentence for the user and names the cause."""


def reason(error: OSError) -> str:
    """The system's words for a failure, without its number or path."""
    return (error.strerror or str(error)).rstrip(".")
