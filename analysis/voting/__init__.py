"""Models of one legislature's roll calls. A matrix has members by roll calls: 1, -1, or NaN for no position."""
