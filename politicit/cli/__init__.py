"""Argument parsing and printing: one module for each command."""
