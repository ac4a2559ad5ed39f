"""`records.db`: public records, their history, cases and the event log."""
