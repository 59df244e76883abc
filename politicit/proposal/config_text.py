"""The proposal as a short competition.yaml, with a file for any long list of labels."""

import json
import re
import textwrap
from collections.abc import Sequence
from datetime import date, timedelta

from politicit.config.reader import CONFIG
from politicit.proposal.answers import Proposed
from politicit.proposal.looks import MOST_LABELS
from politicit.proposal.roles import Roles
from politicit.wording import fold, printable

DATA = "data"
TEST_SET_COLUMN = "test_set"
LONGEST_NAME = 28  # With its metric, a score's key must fit Codabench's 36 characters.
PLAIN = re.compile(r"(?!null$|Null$|NULL$)\w+([ ./-]\w+)*")
HEAD = """\
# Proposed by `politicit init` from your files. Every key is described in the toolkit's
# docs/configuration.md. After a change to `task`, remove {data}/ and run `politicit import`.

title: {title}
# description: What participants predict, in a sentence or two.
# contact_email: you@your-institution.org
data: {data}

task:"""
PHASES = """
# These dates are examples. An end without a time means the end of that day.
timezone: UTC
phases:
  - {{name: Practice, start: {0}, end: {1}, max_submissions_per_day: 10}}
  - {{name: Evaluation, start: {2}, end: {3}, max_submissions: 10}}
  - {{name: Post-evaluation, start: {4}}}
"""
DAYS_FROM_NOW = (1, 60, 61, 74, 75)


def config_files(
    title: str, roles: Roles, test_sets: Sequence[str], today: date
) -> dict[str, bytes]:
    """The files by their path in the competition's folder."""
    files: dict[str, bytes] = {}
    lines = [
        HEAD.format(title=_scalar(title), data=DATA),
        *_inputs(roles, test_sets),
        "  subtasks:",
    ]
    taken = {fold(name) for name in (roles.id, roles.text, *roles.context)}
    for subtask in roles.subtasks:
        name = _usable_name(subtask.name, taken)
        lines.append(f"    {_scalar(name)}:")
        if name != subtask.name:
            lines.append(f"      column_aliases: {_list([subtask.name])}")
        if len(subtask.labels) > MOST_LABELS:
            files[f"labels/{name}.txt"] = "".join(f"{label}\n" for label in subtask.labels).encode()
            lines.append(f"      labels: {_scalar(f'labels/{name}.txt')}")
        else:
            lines.append(_answers(subtask))
        if subtask.range:
            lines.append("      metric: pearson   # or spearman, rmse, mae")
        else:
            lines.append("      metric: macro_f1")
    for name, reason in roles.left_out.items():
        lines.append(f"  # Left out: {printable(name, 80)}, as {reason}.")
    lines.append(PHASES.format(*(today + timedelta(days) for days in DAYS_FROM_NOW)))
    return {CONFIG: "\n".join(lines).encode(errors="replace"), **files}


def _inputs(roles: Roles, test_sets: Sequence[str]) -> list[str]:
    lines = [f"  item: {'cluster' if roles.is_cluster else 'text'}   # what one id stands for"]
    if roles.id:
        lines.append(f"  id_column: {_scalar(roles.id)}")
    else:
        names = [roles.text, *roles.context, *roles.left_out, *(s.name for s in roles.subtasks)]
        name = "item_id" if "id" in map(fold, names) else "id"
        lines.append(f"  id_column: {name}   # the files have none, so each row gets a random one")
    lines.append(f"  text_column: {_scalar(roles.text)}")
    if roles.context:
        lines.append(f"  context_columns: {_list(roles.context)}   # participants get these too")
    if test_sets:
        lines.append(f"  test_sets: {{column: {TEST_SET_COLUMN}, names: {_list(test_sets)}}}")
    return lines


def _answers(subtask: Proposed) -> str:
    if subtask.range:
        return f"      range: {list(subtask.range)}"
    key, values = ("columns", subtask.columns) if subtask.columns else ("labels", subtask.labels)
    line = f"      {key}: {_list(values)}"
    if len(line) <= 100:
        return line
    items = "\n".join(f"- {_scalar(value)}" for value in values)
    return f"      {key}:\n{textwrap.indent(items, ' ' * 8)}"


def _usable_name(column: str, taken: set[str]) -> str:
    """A subtask's name becomes part of a score's key."""
    words = re.sub(r"[^\w .-]+", "_", column).strip("_ .-")[:LONGEST_NAME].strip()
    name = stem = words if words and (column.isascii() or words == column) else "label"
    number = 1
    while fold(name) in taken or (name != column and fold(name) == fold(column)):
        number += 1
        name = f"{stem[: LONGEST_NAME - 3]}_{number}"
    taken.add(fold(name))
    return name


def _list(values: Sequence[str]) -> str:
    return f"[{', '.join(map(_scalar, values))}]"


def _scalar(text: str) -> str:
    """A JSON string is valid YAML too."""
    if PLAIN.fullmatch(text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else f"\\U{ord(letter):08x}" for letter in quoted)
