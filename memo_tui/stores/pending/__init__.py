"""Find the saves that wait for the person's answer. Each is one file in our data folder."""

import os

from memo_tui.config import Environment
from memo_tui.files.folders import files_in
from memo_tui.model import Store, StoreFile, Watch


def discover(environment: Environment) -> list[Store]:
    root = os.path.join(environment.data_dir, "inbox")
    variant = environment.only_folder or ""
    files = tuple(StoreFile("pending", path, "save", variant=variant) for path in files_in(root))
    return [Store("pending", root, "Pending saves", files, (Watch(root),), exists=bool(files))]
