"""The neural baselines, on tiny models that are built here."""

import random
import shutil
import zipfile

import pytest
from support import CONFIG, ROOT, politicit, read, scores, task_file, write

pytest.importorskip("peft", reason='Install them with `pip install -e ".[neural]"`.')

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from politicit.baselines import lora
from politicit.baselines.neural import embedding

HEADER = ["label", "gender", "ideology_binary", "ideology_multiclass", "tweet"]
SIDES = {"left": "left", "moderate_left": "left", "moderate_right": "right", "right": "right"}
NOISE = [f"w{n}" for n in range(12)]
SIGNS = {name: f"s{n}" for n, name in enumerate(["male", "female", *SIDES])}
WORDS = ["?", ":", "gender", "male", "female", "left", "right", "moderate", *SIGNS.values(), *NOISE]
SIZES = {"vocab_size": len(WORDS), "hidden_size": 32, "intermediate_size": 64}
SIZES |= {"num_hidden_layers": 2, "num_attention_heads": 2}
SETTINGS = {
    "encoder": ["epochs=6", "learning_rate=5e-3"],
    "lora": ["epochs=10", "learning_rate=1e-2", "batch_size=8", "chunk_words=8"],
    "hybrid": [],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("neural"), random.Random(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "?"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    for name, model in {
        "bert": transformers.BertModel(transformers.BertConfig(**SIZES)),
        "llama": transformers.LlamaForCausalLM(
            transformers.LlamaConfig(**SIZES, initializer_range=0.1)
        ),
    }.items():
        model.save_pretrained(folder / name)
        transformers.PreTrainedTokenizerFast(tokenizer_object=words).save_pretrained(folder / name)
    for name, size in ("train", 80), ("test", 40):
        rows = [HEADER]
        for n in range(size):
            gender, fine = chance.choice(["male", "female"]), chance.choice(list(SIDES))
            for _ in range(chance.randint(1, 3)):
                text = [SIGNS[gender], SIGNS[fine], *chance.choices(NOISE, k=chance.randint(0, 3))]
                chance.shuffle(text)
                rows.append([f"{name}{n}", gender, SIDES[fine], fine, " ".join(text)])
        write(folder / f"{name}.csv", [*rows, [*rows[-1][:-1], ""]])
    return folder


def baseline(folder, name, out, *settings, config=CONFIG):
    model = folder / ("llama" if name == "lora" else "bert")
    options = [f"--set={own}" for own in (f"model={model}", *SETTINGS[name], *settings)]
    data = "--train", folder / "train.csv", "--test", folder / "test.csv"
    return politicit("baseline", name, *data, "--out", out, *options, "--config", config)


@pytest.mark.parametrize("name", SETTINGS)
def test_each_learns_a_planted_signal_and_follows_implies(folder, tmp_path, name):
    baseline(folder, name, tmp_path / "results.csv").ok()
    assert scores(folder / "test.csv", tmp_path / "results.csv")["mean_f1"] > 0.9
    assert all(SIDES[fine] == side for *_, side, fine in read(tmp_path / "results.csv")[1:])


@pytest.mark.parametrize("name", ["encoder", "lora"])
def test_a_barely_trained_model_repeats_itself(folder, tmp_path, name):
    for out in "ab":
        baseline(folder, name, tmp_path / f"{out}.csv", "epochs=1", "learning_rate=1e-4").ok()
    assert read(tmp_path / "a.csv") == read(tmp_path / "b.csv")


def test_hybrid_learns_from_its_encoder_alone(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "politicit.baselines.shared.base.documents", lambda items: ["same"] * len(items)
    )
    baseline(folder, "hybrid", tmp_path / "results.csv").ok()
    assert scores(folder / "test.csv", tmp_path / "results.csv")["mean_f1"] > 0.8


def test_answers_scored_in_one_pass_are_scored_as_if_alone(folder):
    model = transformers.AutoModelForCausalLM.from_pretrained(folder / "llama", dtype=lora.FAST)
    subtasks = [[[1, 3], [1, 7, 5, 2], [1, 7, 5, 6, 8]], [[2, 4, 6], [2, 4, 3]]]
    # Where each answer has a token that not every answer with the same start has.
    telling = [[1], [1, 3], [1, 3], [2], [2]]
    chunks = [[9, 10, 11, 15, 12], [13]]
    together = lora.Answering(model.to(lora.DEVICE), subtasks)(chunks).tolist()
    for chunk, row in zip(chunks, together, strict=True):
        for answer, places, found in zip(subtasks[0] + subtasks[1], telling, row, strict=True):
            ids = torch.tensor([chunk + answer], device=lora.DEVICE)
            labels = torch.full_like(ids, -100)
            for place in places:
                labels[0, len(chunk) + place] = answer[place]
            alone = -model(ids, labels=labels).loss.item() * len(places)
            assert found == pytest.approx(alone, abs=0.05)


def test_cross_validation_embeds_each_text_once(folder, monkeypatch):
    seen, real = [], embedding.mean_states
    monkeypatch.setattr(embedding, "mean_states", lambda m, own: seen.extend(own) or real(m, own))
    options = "--set", f"model={folder / 'bert'}", "--set", "layers=1"
    politicit("crossval", "svm", "hybrid", "--train", folder / "train.csv", *options).ok()
    assert len(seen) == len({row[-1] for row in read(folder / "train.csv")[1:]})


def test_a_code_submission_with_its_weights(folder, tmp_path):
    shutil.copytree(folder / "bert", tmp_path / "entry/weights")
    source = (ROOT / "politicit/baselines/hybrid.py").read_text()
    write(tmp_path / "entry/model.py", source.replace("FacebookAI/xlm-roberta-base", "weights"))
    options = "--test", folder / "test.csv", "--out", tmp_path / "code.zip"
    out = politicit("pack", tmp_path / "entry", *options).ok().out
    assert "lacks these imports: torch, transformers" in out
    assert "weights/model.safetensors" in zipfile.ZipFile(tmp_path / "code.zip").namelist()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("model=no/such/model", "hf download"),
        ("layers=3", "only 2 layers"),
        ("layers=0", "whole number above 0"),
        ("depth=1", "The settings are model, layers"),
    ],
)
def test_a_wrong_setting_says_what_to_do(folder, tmp_path, setting, message):
    baseline(folder, "hybrid", tmp_path / "out.csv", setting).refused(message, status=2)


def test_hybrid_learns_a_number_and_the_others_refuse_one(folder, tmp_path):
    shutil.copytree(folder / "bert", tmp_path / "bert")
    config = task_file(tmp_path, {"y": {"range": [0, 3]}})
    for name in "train.csv", "test.csv":
        rows = [[row[0], list(SIDES).index(row[3]), row[4]] for row in read(folder / name)[1:]]
        write(tmp_path / name, [["id", "y", "text"], *rows])
    out = tmp_path / "results.csv"
    baseline(tmp_path, "hybrid", out, config=config).ok()
    assert scores(tmp_path / "test.csv", out, "--config", config)["y_pearson"] > 0.9
    baseline(tmp_path, "encoder", out, config=config).refused("labels only", status=2)
