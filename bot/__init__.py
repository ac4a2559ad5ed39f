"""Settings, the CLI, scheduled jobs, commands, wording and the front ends."""
