"""These classifiers say where a text belongs and whether it is a lasting preference."""
