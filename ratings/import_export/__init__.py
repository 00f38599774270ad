"""Imports results files into a ledger, and exports a ledger as a file."""
