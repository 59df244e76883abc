"""Label, filter, anonymize and cluster raw tweets into a data folder.

Its settings are the `corpus` block of competition.yaml.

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
from politicit.data import corpus_figures
from politicit.data.folder import REVIEW, TOPICS, Data
from politicit.folders import require_new_folder, write_new_folder
from politicit.wording import count, printable


def add_arguments(parser: ArgumentParser) -> None:
    about = "columns: author, tweet"
    parser.add_argument("--tweets", metavar="FILE", type=Path, required=True, help=about)
    about = "columns: author, name, party, and each label that the party does not decide"
    parser.add_argument("--authors", metavar="FILE", type=Path, required=True, help=about)
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder")


def run(args: Namespace) -> None:
    from tqdm import tqdm

    from politicit.corpus.labelling import read_authors, read_raw_tweets
    from politicit.corpus.language import load_language
    from politicit.corpus.masking.review import review_page
    from politicit.corpus.pipeline import build_corpus, funnel_text

    folder = args.out / args.track
    with Config(args.config, args.track) as config:
        task = parse_task(config)
        settings = parse_settings(config, task)
        if task.input_columns != [task.text_column]:
            found = "`corpus` makes neither `context_columns` nor `test_sets`."
            config.complain("task", found, "Remove those keys, or use `import`.")
        if task.listed_columns != task.columns:
            found = "`corpus` gives labels, and no numbers."
            config.complain("task", found, "Remove the subtasks with `range`, or use `import`.")
    require_new_folder(folder)
    language = load_language(settings.language)
    if not language.words:
        print_notes(
            ["There is no lexicon for this language, so letter case alone tells names from words."]
        )
    authors = read_authors(args.authors, task, settings)
    corpus = build_corpus(
        read_raw_tweets(args.tweets),
        authors,
        task,
        settings,
        language,
        lambda texts, stage: tqdm(texts, stage, unit=" tweets", mininterval=1),
    )
    data = Data.of(corpus.train, None, corpus.test)
    files = data.files()
    files[corpus_figures.FILE] = corpus.figures.as_json()
    files[REVIEW] = review_page(corpus.masked, corpus.suspects)
    print_notes(corpus.dropped_groups)
    if corpus.proposed_topics:
        block = {"corpus": {"topics": corpus.proposed_topics}}
        files[TOPICS] = yaml.safe_dump(
            block, allow_unicode=True, default_flow_style=None, sort_keys=False
        ).encode()
        print_notes(
            [f"Topics were proposed in {TOPICS}; edit them into competition.yaml to steer."]
        )
    write_new_folder(folder, files)
    print(funnel_text(corpus.figures.stages), end="\n\n")
    print_data_folder(args.out, data.labels(), args.track)
    masks = count(sum(form.count for form in corpus.masked.values()), "name")
    print(
        f"Masked {masks} and left {count(len(corpus.suspects), 'suspect')}. "
        f"Review them in {printable(str(folder / REVIEW))}, which is private."
    )
