"""The one error that bad input raises."""


class InputError(ValueError):
    """A table, file or setting that cannot be used. The message is shown to the user as it is."""
