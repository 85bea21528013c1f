"""Making other people's text safe to show or store."""


def printable(text: str, instead: str) -> str:
    """The text with `instead` in the place of each character that cannot be printed, such as a control character."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else instead for character in text)
