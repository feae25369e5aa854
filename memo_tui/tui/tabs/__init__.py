"""The four tabs. Each is imported and mounted when it is first shown."""
