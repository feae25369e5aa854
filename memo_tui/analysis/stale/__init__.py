"""These modules read what a text expects of the present: dates, paths, commands and things to do."""
