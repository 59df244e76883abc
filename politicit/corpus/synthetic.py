"""Invented Italian posts by invented accounts, for the sample.

Each label leans towards two everyday topics, handed out in the order of the configuration.
The pairing is arbitrary and says nothing about any real group.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, cycle, product
from math import prod

import numpy as np
import pandas as pd

from politicit.config.implied import random_answers, with_implied
from politicit.config.task import DEFAULT_ITEM, Task
from politicit.corpus.labelling import Author
from politicit.corpus.language import Language
from politicit.corpus.pipeline import build_corpus
from politicit.corpus.settings import Party, Settings
from politicit.data.repeats import without_repeats
from politicit.kinds.label_column import LabelColumn
from politicit.tables.ids import Ids
from politicit.tables.labels import Labels
from politicit.tables.texts import Texts

README = """# Synthetic sample

These posts, their authors and their labels were invented by a seeded program (`politicit sample`).
Labels lean towards arbitrary everyday topics so that a model has something to learn.
No score on this data says anything about real people or about the real task.

The builder knows these texts for synthetic by their hash: `{hash}`.
"""
TOPICS = {
    "ponti": "il vecchio ponte, la passerella sul fiume, il ponte pedonale",
    "laghi": "la riva del lago, il molo sul lago, il battello del lago",
    "orologi": "la torre dell'orologio, la meridiana in piazza, l'orologio della stazione",
    "mappe": "la mappa dei sentieri, la raccolta di mappe antiche, l'atlante della valle",
    "fari": "il faro sul promontorio, la lanterna del porto, il sentiero del faro",
    "fontane": "la fontana in piazza, il lavatoio di pietra, la fontana dei giardini",
    "stelle": "l'osservatorio astronomico, il nuovo planetario, la serata delle stelle",
    "grotte": "la grotta dei cristalli, il percorso nelle grotte, la sorgente sotterranea",
    "mulini": "il mulino ad acqua, la ruota del mulino, la via dei mulini",
    "fossili": "la mostra dei fossili, la sala dei minerali, la collezione di conchiglie",
    "castelli": "il cortile del castello, la cinta delle mura, la torre del castello",
    "funivie": "la funivia del monte, la funicolare storica, il belvedere in vetta",
    "scacchi": "il torneo di scacchi, la scacchiera gigante, il circolo degli scacchi",
    "aquiloni": "la festa degli aquiloni, il raduno delle mongolfiere, la girandola del parco",
    "mosaici": "il mosaico restaurato, la bottega dei mosaici, la vetrata del municipio",
    "isole": "l'isola dei gabbiani, il traghetto per le isole, la laguna dei fenicotteri",
}
THINGS_BY_TOPIC = [things.split(", ") for things in TOPICS.values()]
ALL_THINGS = list(chain.from_iterable(THINGS_BY_TOPIC))
OPENINGS = [
    "Oggi ho visitato {}",
    "Finalmente rivediamo {}",
    "Vi consiglio di scoprire {}",
    "Ieri ho fotografato {}",
    "Domani presentiamo {}",
    "Molte persone mi segnalano {}",
    "Stamattina abbiamo rivisto {}",
    "Questa settimana raccontiamo {}",
    "Vale la pena conoscere {}",
    "Sabato andremo a vedere {}",
]
SETTINGS = [
    "con un po' di nebbia",
    "sotto una pioggia leggera",
    "in una giornata di sole",
    "dopo tanto tempo",
    "insieme a @account_inventato",
    "prima del tramonto",
    "con molta calma",
    "nonostante il vento",
    "alle {} in punto",
    "per la {}a volta",
    "con altre {} persone",
    "dopo {} minuti di cammino",
]
CLOSINGS = [
    "Grazie a tutti!",
    "Ne riparleremo presto.",
    "Che bella sorpresa!",
    "Ci torneremo di sicuro.",
    "Seguiranno aggiornamenti.",
    "Che cosa ne pensate?",
    "Buona giornata a tutti.",
    "Vi aspettiamo!",
    "Le foto sono qui: https://example.org/foto",
    "Ne parlo con il Partito Inventato.",
]
MOST_COMBINATIONS, LEAST_ITEMS, TEXTS_IN_A_CLUSTER = 100, 150, 3
TELLING = 0.7  # The share of hashtags that follow the label for certain.
AUTHORS, TWEETS_EACH = 128, 40
LEAN = 0.3  # The share of posts whose topic follows one of the author's labels.
SAMPLE_SETTINGS = Settings(
    parties=(Party("Partito Inventato", {}),),
    topics={name: (name,) for name in TOPICS},
    cluster_size=20,
)


def sample(task: Task) -> tuple[Texts, Texts]:
    """Training and test texts. A track's start with its name, so that no other track has them."""
    train, test = _sample(task)
    if not task.track:
        return train, test
    train = replace(train, texts=[f"#{task.track} {text}" for text in train.texts])
    return train, replace(test, texts=[f"#{task.track} {text}" for text in test.texts])


def _sample(task: Task) -> tuple[Texts, Texts]:
    """Plain clusters go through the corpus pipeline, as real ones do."""
    sizes = [len(column.values) for column in task.listed_columns]
    plain = task.input_columns == [task.text_column] and len(sizes) == len(task.columns)
    few = len(sizes) == len(task.subtasks) and prod(sizes) <= MOST_COMBINATIONS
    if task.item == DEFAULT_ITEM and plain and few:
        corpus = build_corpus(*invent(task), task, SAMPLE_SETTINGS, Language(lambda _: "it"))
        return corpus.train, corpus.test
    draw = random.Random(SAMPLE_SETTINGS.seed)
    size = max(LEAST_ITEMS, 8 * max(sizes, default=0)) * len(task.set_names)
    train, test = _items(task, 3 * size, draw), _items(task, size, draw)
    return without_repeats(test, [train])[0], test


def _items(task: Task, size: int, draw: random.Random) -> Texts:
    """Items with random labels, whose texts hint at those labels with hashtags."""
    codes = np.array([random_answers(task, draw) for _ in range(size)], task.code_type)
    names = [f"{draw.getrandbits(60) | 0xA << 60:x}" for _ in codes]
    strata, ids, texts = task.strata(codes), [], []
    for name, classes in zip(names, strata.codes.tolist(), strict=True):
        for _ in range(TEXTS_IN_A_CLUSTER if task.item == DEFAULT_ITEM else 1):
            tags = _hashtags(strata.columns, classes, draw)
            ids.append(name)
            texts.append(" ".join([_post(draw, ALL_THINGS), *tags]))
    sets = np.arange(size) % len(task.set_names)
    labels = Labels(task, Ids(names), codes, sets.astype(np.int16))
    context = {name: draw.choices(list(TOPICS)[:4], k=len(ids)) for name in task.context_columns}
    return Texts(ids, texts, labels, context)


def _hashtags(
    columns: Sequence[LabelColumn], codes: Sequence[int], draw: random.Random
) -> list[str]:
    """A hashtag for each label. Now and then it is a random one, which may mislead."""
    tags = []
    for position, (column, code) in enumerate(zip(columns, codes, strict=True)):
        shown = code if draw.random() < TELLING else draw.randrange(len(column.values))
        tags.append(f"#tema{position}x{shown}")
    return tags


def _post(draw: random.Random, things: list[str]) -> str:
    setting = draw.choice(SETTINGS).format(draw.randrange(2, 24))
    return f"{draw.choice(OPENINGS).format(draw.choice(things))} {setting}. {draw.choice(CLOSINGS)}"


def invent(task: Task) -> tuple[pd.DataFrame, dict[str, Author]]:
    """Raw tweets, with retweets and news for the filters to remove, and their labelled authors."""
    draw = random.Random(SAMPLE_SETTINGS.seed)
    leanings = _leanings(task)
    combinations = _combinations(task)
    people, rows = {}, []
    for number in range(max(AUTHORS, 12 * len(combinations))):
        handle = f"account_{number:04}"
        labels = combinations[number % len(combinations)]
        people[handle] = Author(handle, f"Account Inventato{number}", "", labels)
        for _ in range(TWEETS_EACH):
            things = ALL_THINGS
            if draw.random() < LEAN:
                position, code = draw.choice(list(enumerate(labels)))
                things = leanings[position, code]
            text = _post(draw, things)
            rows.append((handle, text))
        rows += [
            (handle, f"RT @account_0000: {text}"),
            (handle, f"{text} | Gazzetta Inventata"),
        ]
    return pd.DataFrame(rows, columns=["author", "tweet"], dtype=object), people


def _leanings(task: Task) -> dict[tuple[int, int], list[str]]:
    """The things of each label's two topics, by its column's position and its code."""
    topics = cycle(THINGS_BY_TOPIC)
    leanings = {}
    for position, column in enumerate(task.listed_columns):
        for code in range(len(column.values)):
            leanings[position, code] = next(topics) + next(topics)
    return leanings


def _combinations(task: Task) -> list[tuple[int, ...]]:
    """Every combination of label codes that obeys `implies`."""
    allowed = []
    for codes in product(*(range(len(column.values)) for column in task.listed_columns)):
        named = [
            (c.name, c.values[code]) for c, code in zip(task.listed_columns, codes, strict=True)
        ]
        if all(len(names) == 1 for names in with_implied(named, task).values()):
            allowed.append(codes)
    return allowed
