"""The command line: parsing arguments and printing, with one module for each command.

Start with `main.py`, which lists the commands. A command's module has `add_arguments` and `run`,
and its docstring is the text of its --help.
"""
