"""Label, filter, anonymize and cluster raw tweets into a data folder.

Its settings are the `corpus` block of competition.yaml. Nothing is fetched from the network.

example:
  %(prog)s --tweets tweets.csv --authors authors.csv --out data
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import yaml

from politicit.cli.printing import print_data_folder, print_notes
from politicit.config.reader import Config
from politicit.config.task_block import parse_task
from politicit.corpus.settings import parse_settings
from politicit.data.folder import TOPICS, Data
from politicit.folders import require_new_folder, write_new_folder


def add_arguments(parser: ArgumentParser) -> None:
    about = "columns: author, tweet"
    parser.add_argument("--tweets", metavar="FILE", type=Path, required=True, help=about)
    about = "columns: author, name, party, and each label that the party does not decide"
    parser.add_argument("--authors", metavar="FILE", type=Path, required=True, help=about)
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder")


def run(args: Namespace) -> None:
    from tqdm import tqdm

    from politicit.corpus.filters import language_detector
    from politicit.corpus.labelling import read_authors, read_raw_tweets
    from politicit.corpus.pipeline import build_corpus, funnel_text

    with Config(args.config) as config:
        task = parse_task(config)
        settings = parse_settings(config, task)
        if task.input_columns != [task.text_column]:
            found = "`corpus` makes neither `context_columns` nor `test_sets`."
            config.complain("task", found, "Remove those keys, or use `import`.")
    require_new_folder(args.out)
    detect = language_detector()
    authors = read_authors(args.authors, task, settings)
    corpus = build_corpus(
        read_raw_tweets(args.tweets),
        authors,
        task,
        settings,
        detect,
        lambda texts, stage: tqdm(texts, stage, unit=" tweets", mininterval=1),
    )
    data = Data.of(corpus.train, None, corpus.test)
    files = data.files()
    print_notes(corpus.dropped_groups)
    if corpus.proposed_topics:
        block = {"corpus": {"topics": corpus.proposed_topics}}
        files[TOPICS] = yaml.safe_dump(block, allow_unicode=True, default_flow_style=None).encode()
        print_notes(
            [f"Topics were proposed in {TOPICS}; edit them into competition.yaml to steer."]
        )
    write_new_folder(args.out, files)
    print(funnel_text(corpus.funnel), end="\n\n")
    print_data_folder(args.out, data.labels())
