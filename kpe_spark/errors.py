"""A user can mend these errors. The command line prints each as one line."""


class KpeError(Exception):
    """This is the base of the errors that kpe-spark raises on purpose."""


class SettingsError(KpeError, ValueError):
    """An argument or flag has a value that cannot work."""


class InputError(KpeError, ValueError):
    """Documents, a table or a model cannot be used."""


class OutputError(KpeError):
    """The output cannot be written without harm to something that exists."""


class NoDocuments(InputError):
    """The input exists, and is empty."""
