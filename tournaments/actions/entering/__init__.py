"""Entering, inviting, checking in and withdrawing, singly or by roster."""
