"""The ladder of checks, r0 to r4, and the gate that stands on it."""
