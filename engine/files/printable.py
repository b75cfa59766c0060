"""Text from a file, made fit for a message or a terminal."""


def printable(text: str, most: int | None = None) -> str:
    """On one line, with nothing that could steer a terminal, and cut to `most` characters."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:most])
    return shown + "…" * (len(shown) < len(text))
