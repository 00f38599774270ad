"""A club's past: results files into a ledger, and a ledger out to a file."""
