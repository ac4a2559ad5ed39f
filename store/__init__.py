"""Portal readers, the databases and every query."""
