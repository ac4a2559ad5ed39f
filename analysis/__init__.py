"""Models and signals: frames in, frames out, seeded. No I/O, no clock, no wording."""
