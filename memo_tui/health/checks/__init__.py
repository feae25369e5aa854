"""The checks that Health runs."""
