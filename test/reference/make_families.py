"""Writes a tiny random model of each encoder family, and what PyTorch makes of it.

    pip install torch transformers sentence-transformers sentencepiece protobuf
    python test/reference/make_families.py

Between them, the folders have each kind of weight file and of tokenizer file that Winnow reads.
"""

import contextlib
import json
import shutil
import tempfile
from pathlib import Path

import sentencepiece
import torch
import transformers as hf
from safetensors.torch import save_file
from tokenizers import ByteLevelBPETokenizer

from make_reference import HERE, TEXTS, WORDS, write

PINNED = json.loads((HERE / "../../src/models/pinned.json").read_text())
SIZES = {"hidden_size": 36, "num_hidden_layers": 2, "num_attention_heads": 3, "intermediate_size": 50}
CORPUS = [" ".join(WORDS[at:] + WORDS[:at]) for at in range(len(WORDS))] + TEXTS[:3] + TEXTS[6:16]
AWKWARD = [
    "a <pad> and <mask> and</s>  <s>more",
    "e\u0301\u00a0\u0301 ｶﾞ ﷺ ①\r\n\ufeffx\x85y ～ ▁z 👃🕵️‍♀️",
    " spaces  at both ends ",
    "__proto__ constructor toString",
]


def word_pieces(folder, special=()):
    vocabulary = json.loads((HERE / "tiny-bert/tokenizer.json").read_text())["model"]["vocab"]
    (folder / "vocab.txt").write_text("\n".join([*special, *vocabulary]) + "\n")


def byte_pairs(folder):
    tokenizer = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator(CORPUS, vocab_size=420, special_tokens=special, show_progress=False)
    tokenizer.save_model(str(folder))


def sentence_pieces(folder):
    file = open(folder / "sentencepiece.bpe.model", "wb")
    with file, tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path("rules.tsv").write_text("FB01\t66 69\n200D\t20\n65 301\tE9\nA\t20\n")
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(CORPUS), model_writer=file, vocab_size=230, character_coverage=1.0,
            hard_vocab_limit=False, normalization_rule_tsv="rules.tsv", minloglevel=2,
        )


def safetensors(dtype):
    return lambda tensors, folder: save_file(
        {name: value.to(dtype).contiguous() for name, value in tensors.items()}, folder / "model.safetensors"
    )


def pickled(zipped):
    def save(tensors, folder):
        # As in published files: integers that are no weights, and a weight that lies transposed.
        tensors["embeddings.position_ids"] = torch.arange(8)[None]
        name = next(name for name in tensors if name.endswith("intermediate.dense.weight"))
        tensors[name] = tensors[name].T.contiguous().T
        torch.save(tensors, folder / "pytorch_model.bin", _use_new_zipfile_serialization=zipped)

    return save


ROBERTA = {**SIZES, "max_position_embeddings": 50, "type_vocab_size": 1, "layer_norm_eps": 1e-5}
FAMILIES = {
    "roberta": (hf.RobertaConfig(**ROBERTA), byte_pairs, safetensors(torch.float32)),
    "xlm-roberta": (hf.XLMRobertaConfig(**ROBERTA), sentence_pieces, safetensors(torch.float32)),
    "distilbert": (
        hf.DistilBertConfig(dim=36, n_layers=2, n_heads=3, hidden_dim=50, max_position_embeddings=48),
        word_pieces, safetensors(torch.float16),
    ),
    "mpnet": (
        hf.MPNetConfig(**SIZES, max_position_embeddings=202),
        lambda folder: word_pieces(folder, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]), safetensors(torch.bfloat16),
    ),
    # The DVRL paper's two, in the forms that they are published in.
    "multilingual": (
        hf.BertConfig(**SIZES, max_position_embeddings=48, pad_token_id=1, tokenizer_class="XLMRobertaTokenizer"),
        sentence_pieces, pickled(zipped=True),
    ),
    "longformer": (
        hf.LongformerConfig(**{**ROBERTA, "max_position_embeddings": 1102}, attention_window=[8, 64]),
        byte_pairs, pickled(zipped=False),
    ),
}


def family(name, config, write_vocabulary, write_weights):
    folder = HERE / "families" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    config.save_pretrained(folder)
    write_vocabulary(folder)
    tokenizer = hf.AutoTokenizer.from_pretrained(folder)
    if name in ("roberta", "xlm-roberta"):
        for file in folder.iterdir():
            file.unlink()
        tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    config.vocab_size, config.num_labels = len(tokenizer), 3
    config.save_pretrained(folder)

    torch.manual_seed(0)
    whole = hf.AutoModelForSequenceClassification.from_config(config, attn_implementation="eager").eval()
    encoder, head = whole.base_model, torch.nn.Linear(36, 3)
    with torch.no_grad():
        for key, value in whole.named_parameters():
            value += torch.randn_like(value) * (1.0 if "word_embeddings" in key or "relative" in key else 0.1)
            # Exact in both kinds of half precision.
            value.copy_(value.bfloat16().half())
    prefix = f"{whole.base_model_prefix}."
    write_weights(encoder.state_dict(prefix=prefix), folder)

    length = config.max_position_embeddings - (0 if name in ("distilbert", "multilingual") else 2)

    def means(sequences):
        states = [encoder(input_ids=torch.tensor([ids])).last_hidden_state[0] for ids in sequences]
        return torch.stack([each.mean(0) for each in states])

    def random_ids(lengths):
        return [torch.randint(10, len(tokenizer), (count,)).tolist() for count in lengths]

    texts = TEXTS + AWKWARD
    ids = tokenizer(texts, truncation=True, max_length=length)["input_ids"]
    batch = {"sequences": random_ids([7, 2, length, 33]), "labels": [0, 2, 1, 2]}
    if name == "longformer":
        # Its own head, which gives each text's first token global attention.
        logits = torch.cat([whole(input_ids=torch.tensor([ids])).logits for ids in batch["sequences"]])
        last = {"pooler.dense": whole.classifier.dense, "classifier": whole.classifier.out_proj}
    else:
        logits, last = head(means(batch["sequences"])), {"classifier": head}
    loss = torch.nn.functional.cross_entropy(logits, torch.tensor(batch["labels"]))
    loss.backward()
    own = {f"{module}.{key}": value for module, layer in last.items() for key, value in layer.named_parameters()}
    trained = {key: value for key, value in encoder.named_parameters() if value.grad is not None} | own
    tensors = {f"gradient.{key}": value.grad for key, value in trained.items()} | own
    tensors["embeddings"] = torch.nn.functional.normalize(means(ids))
    expected = {"texts": texts, "ids": ids, "batch": batch, "logits": logits.flatten().tolist(), "loss": loss.item()}
    expected["gradients"] = len(trained)

    if name == "roberta":
        # One text in more chunks than a pass holds, beside a short one.
        tensors = {key: value.detach().clone() for key, value in tensors.items()}
        whole.zero_grad(), head.zero_grad()
        rows = [random_ids([length] * 23 + [9]), random_ids([12])]
        shares = [torch.tensor([len(ids) for ids in row]) / sum(map(len, row)) for row in rows]
        logits = head(torch.stack([share @ means(row) for share, row in zip(shares, rows)]))
        loss = torch.nn.functional.cross_entropy(logits, torch.tensor([1, 0]))
        loss.backward()
        tensors["chunked.positions"] = encoder.embeddings.position_embeddings.weight.grad
        chunked = {"sequences": rows[0] + rows[1], "chunks": [24, 1], "labels": [1, 0]}
        expected["chunked"] = {"batch": chunked, "loss": loss.item()}
    save_file({key: value.detach().contiguous() for key, value in tensors.items()}, folder / "expected.safetensors")
    write(f"families/{name}/expected.json", expected)


def published_tokenizers():
    result = {"texts": TEXTS + AWKWARD, "pair": [TEXTS[-1], TEXTS[0]], "models": {}}
    for model, pin in PINNED.items():
        tokenizer = hf.AutoTokenizer.from_pretrained(model, revision=pin["commit"])
        result["models"][model] = {
            "ids": tokenizer(result["texts"], truncation=True, max_length=128)["input_ids"],
            "pair": tokenizer(*result["pair"], truncation=True, max_length=128)["input_ids"],
        }
    write("tokenizers.json", result)


if __name__ == "__main__":
    for name, recipe in FAMILIES.items():
        family(name, *recipe)
    published_tokenizers()
