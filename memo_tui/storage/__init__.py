"""The only code that writes: the writer, locks, the journal, commits; and the watcher."""
