"""The work that is done on a schedule, as plain functions of a home and a time."""
