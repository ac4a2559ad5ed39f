"""From a file's bytes to typed columns, however the file was saved."""
