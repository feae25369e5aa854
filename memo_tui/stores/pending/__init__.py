"""Find the saves and changes that wait for the person's answer. Each is one file in our data folder."""

import os

from memo_tui.config import Environment
from memo_tui.files.folders import files_in
from memo_tui.model import Store, StoreFile, Watch


def discover(environment: Environment) -> list[Store]:
    root = os.path.join(environment.data_dir, "inbox")
    variant = environment.only_folder or ""
    roles = {".md": "save", ".json": "change"}
    files = tuple(
        StoreFile("pending", path, role, variant=variant)
        for path in files_in(root, "")
        if (role := roles.get(os.path.splitext(path)[1].lower()))
    )
    return [Store("pending", root, "Pending saves", files, (Watch(root),), exists=bool(files))]
