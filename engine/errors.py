"""The errors that are meant for the user's eyes."""


class InputError(Exception):
    """Input that Lilyhop cannot use. The message names the cause and the place, in plain text."""


class NoAnswer(Exception):
    """An answer that is undefined, too costly or not to be trusted. The message says which."""
