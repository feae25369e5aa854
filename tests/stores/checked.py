"""A library whose store is checked after every change, also after a refused one."""

CHANGES = {
    *("remember", "checkpoint", "accept", "decline", "expire", "edit", "forget", "move", "rewrite"),
    *("cite", "undo", "redo", "batch"),
}


class Checked:
    def __init__(self, library, check):
        self._library = library
        self._check = check

    def __getattr__(self, name):
        method = getattr(self._library, name)
        if name in ("_workspace", "memories", "review"):
            return Checked(method, self._check)

        def checked(*arguments, **options):
            try:
                return method(*arguments, **options)
            finally:
                self._check()

        return checked if name in CHANGES else method
