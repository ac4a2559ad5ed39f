"""Models of a legislature's votes. A matrix has members by roll calls: 1, -1, or NaN for no position."""
