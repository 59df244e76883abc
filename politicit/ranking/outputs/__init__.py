"""The ranking as text, tables, a page and figures."""
