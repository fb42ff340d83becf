"""Locating quotes in a source's text."""
