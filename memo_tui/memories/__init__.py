"""Services that save, propose, route, edit, move and merge memories."""
