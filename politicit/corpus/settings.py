"""The `corpus` block of competition.yaml. Defaults are the paper's values where it gives one."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from politicit.config.reader import Section
from politicit.config.subtask_block import require_label
from politicit.config.task import Task
from politicit.corpus.words import plain_words
from politicit.version import SEED
from politicit.wording import listing, quote

NEWS_CLUES = ("|", "via @")


@dataclass(frozen=True)
class Party:
    """A party: the labels that it gives its members, and the names by which it is masked."""

    name: str
    labels: Mapping[str, str]
    aliases: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()
    stems: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    """How the corpus is built. Each field is a key of the `corpus` block."""

    parties: tuple[Party, ...] = ()
    other_names: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    mask: tuple[str, ...] = ()
    language: str = "it"
    news_clues: tuple[str, ...] = NEWS_CLUES
    min_tweets: int = 25
    max_tweets: int = 500
    topics: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    topic_method: str = "nmf"
    sentence_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    test_share: float = 0.25
    cluster_size: int = 80
    min_authors: int = 3
    max_author_share: float = 0.5
    seed: int = SEED

    @property
    def most_per_author(self) -> int:
        """Texts by one author in one cluster."""
        return int(self.cluster_size * self.max_author_share + 1e-9)


def parse_settings(config: Section, task: Task | None) -> Settings:
    """Read the `corpus` block, and leave any complaints with `config`.

    Without a task the party table is passed over: only `corpus` needs it to fit the subtasks.
    """
    block, default = config.section("corpus"), Settings()
    parties, topics = block.section("parties"), block.section("topics")
    settings = Settings(
        parties=tuple(_party(name, parties.section(name), task) for name in parties if task),
        other_names=block.texts("other_names"),
        keep=block.texts("keep"),
        mask=block.texts("mask"),
        language=block.text("language", default.language).lower(),
        news_clues=block.texts("news_clues", default.news_clues),
        min_tweets=block.integer("min_tweets", default.min_tweets),
        max_tweets=block.integer("max_tweets", default.max_tweets),
        topics={name: topics.texts(name) for name in topics},
        topic_method=block.choice("topic_method", ("nmf", "bertopic")),
        sentence_model=block.text("sentence_model", default.sentence_model),
        test_share=block.share("test_share", default.test_share),
        cluster_size=block.integer("cluster_size", default.cluster_size),
        min_authors=block.integer("min_authors", default.min_authors),
        max_author_share=block.share("max_author_share", default.max_author_share),
        seed=block.integer("seed", default.seed, least=0),
    )
    block.refuse_other_keys()
    for typed in settings.mask:
        if not plain_words(typed) or (typed.endswith("*") and " " in typed):
            fix = "List words, or one word's stem."
            block.complain("mask", f"{quote(typed)} cannot match.", fix)
    masked = {plain_words(typed) for typed in settings.mask}
    both = [typed for typed in settings.keep if plain_words(typed) in masked]
    if both:
        block.complain("keep", f"{listing(both)} is in `mask` too.", "Remove it from one.")
    if settings.min_authors > settings.cluster_size or not settings.most_per_author:
        fix = "Raise it, or lower min_authors or raise max_author_share."
        block.complain("cluster_size", "is too small for any cluster to be formed.", fix)
    return settings


def _party(name: str, section: Section, task: Task) -> Party:
    labels = {}
    for column in task.listed_columns:
        if section.has(column.name):
            labels[column.name] = section.text(column.name)
            require_label(section, column.name, labels[column.name], column.values)
    party = Party(
        name, labels, section.texts("aliases"), section.texts("accounts"), section.texts("stems")
    )
    section.refuse_other_keys()
    return party
