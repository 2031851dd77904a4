"""Writes the values that Winnow's tests compare against.

    pip install torch transformers sentence-transformers
    python test/reference/make_reference.py
"""

import json
import string
from pathlib import Path

import torch
from safetensors.torch import save_file
from sentence_transformers import SentenceTransformer
from tokenizers import BertWordPieceTokenizer
from transformers import AutoModel, AutoTokenizer, BertConfig, BertForMultipleChoice, BertModel
from transformers import BertForSequenceClassification

HERE = Path(__file__).parent
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_COMMIT = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
BERT_BASE = "google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594"
MPNET = "sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"

WORDS = """refund invoice charged payment billing price card money receipt fee
crash error broken freezes bug fails blank slow stuck glitch
add feature wish theme option support export idea suggest request
the my is a please app it and for today again with this when on""".split()

TEXTS = [
    "My card was charged twice, please refund one.",
    "Who wrote the first dictionary of English?",
    "WINNER!! Txt CLAIM to 80086 for ur £900 prize",
    "",
    "   ",
    "a",
    "Le café était froid et le serveur désagréable",
    "Straße, İstanbul, ǅungla and ﬁne ligatures",
    "快递很快，包装也很完整 𠀀𠀁x",
    "ありがとうございます。データがパーになった",
    "배송이 정말 빨라요",
    "ΟΔΥΣΣΕΑΣ και ο κόσμος",
    "مَرْحَبًا بِالْعَالَم، أهلاً",
    "नमस्ते दुनिया, आप कैसे हैं?",
    "สวัสดีครับ",
    "Great 👍🏽 family 👨‍👩‍👧 ❤️ day",
    "tabs\tand\nlines\u00a0and\u200bzero\u00adwidth\x00\x0b\x85\ufffd\u2028end",
    "a literal [SEP] and [MASK] and [cls]",
    "x" * 150 + " follows an over-long word",
    "https://example.org/a_b?c=1&d=2 <b>bold</b> =SUM(A1:A9)",
    " ".join(f"Sentence number {n} runs past the length of the model." for n in range(60)),
]


def tiny_bert():
    """A random BERT whose sizes fit no tile, with its results on three batches."""
    folder = HERE / "tiny-bert"
    folder.mkdir(exist_ok=True)
    letters = string.ascii_lowercase + string.digits
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *",.!?"]
    vocabulary += [f"##{letter}" for letter in letters] + [w for w in WORDS if len(w) > 1]
    ids = {token: index for index, token in enumerate(vocabulary)}
    BertWordPieceTokenizer(ids).save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "BertTokenizer"}\n')

    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary), hidden_size=36, num_hidden_layers=2, num_attention_heads=3,
        intermediate_size=50, max_position_embeddings=48, hidden_dropout_prob=0.1,
        attention_probs_dropout_prob=0.1, attn_implementation="eager",
    )
    bert = BertModel(config, add_pooling_layer=False).eval()
    classifier = torch.nn.Linear(config.hidden_size, 3)
    with torch.no_grad():
        # Fresh biases and norms are all zeros and ones, which would hide mistakes.
        for name, value in bert.named_parameters():
            value += torch.randn_like(value) * (1.0 if "word_embeddings" in name else 0.1)
    bert.save_pretrained(folder)

    parameters = dict(bert.named_parameters())
    parameters |= {f"classifier.{name}": value for name, value in classifier.named_parameters()}
    batches = [
        {
            "sequences": [torch.randint(1, len(vocabulary), (n,)).tolist() for n in lengths],
            "labels": torch.randint(0, 3, (len(lengths),)).tolist(),
        }
        for lengths in ([7, 2, 33, 18, 5], [48, 3, 11], [9, 9, 21, 4, 13, 6, 30])
    ]

    def run(batch):
        rows = [torch.tensor(sequence) for sequence in batch["sequences"]]
        padded = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        mask = (padded != 0).float()
        states = bert(input_ids=padded, attention_mask=mask).last_hidden_state
        logits = classifier((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
        return logits, torch.nn.functional.cross_entropy(logits, torch.tensor(batch["labels"]))

    logits, loss = run(batches[0])
    loss.backward()
    tensors = {f"gradient.{name}": value.grad.clone() for name, value in parameters.items()}
    tensors |= {f"classifier.{n}": v.detach().clone() for n, v in classifier.named_parameters()}
    save_file(tensors, HERE / "tiny-bert-gradients.safetensors")

    settings = {"encoderRate": 2e-3, "classifierRate": 1e-2, "weightDecay": 0.1, "clipNorm": 1.0}
    optimiser = torch.optim.AdamW([
        {
            "params": [value],
            "lr": settings["classifierRate" if name.startswith("classifier") else "encoderRate"],
            "weight_decay": settings["weightDecay"] if value.ndim > 1 else 0.0,
        }
        for name, value in parameters.items()
    ])
    losses, norms = [], []
    for step in range(10):
        optimiser.zero_grad()
        _, step_loss = run(batches[step % len(batches)])
        step_loss.backward()
        norms.append(torch.nn.utils.clip_grad_norm_(parameters.values(), settings["clipNorm"]).item())
        optimiser.step()
        losses.append(step_loss.item())

    write("tiny-bert.json", {
        "batches": batches, "logits": logits.flatten().tolist(), "loss": loss.item(),
        "settings": settings, "stepLosses": losses, "stepNorms": norms,
    })


def minilm():
    model = SentenceTransformer(MINILM, revision=MINILM_COMMIT)
    ids = model.tokenizer(TEXTS, truncation=True, max_length=model.max_seq_length)["input_ids"]
    write("minilm.json", [
        {"text": text, "ids": row, "embedding": [round(float(x), 6) for x in embedding]}
        for text, row, embedding in zip(TEXTS, ids, model.encode(TEXTS))
    ])


def standard_heads():
    """Steps of transformers' own classification and multiple-choice models, on the tiny BERT."""
    tokenizer = AutoTokenizer.from_pretrained(HERE / "tiny-bert")
    texts = ["my card was charged again", "the app fails", "please add export"]
    questions = [
        {"question": "is it a bug?", "options": ["crash", "refund my money", "idea"]},
        {"question": "refund " * 60, "options": ["fee", "", "blank and slow"]},
        {"question": "when", "options": ["today", "again and again", "on this"]},
    ]

    def pairs(row):
        options = [option for option in row["options"] if option]
        first = [row["question"]] * len(options)
        return tokenizer(first, options, truncation=True, max_length=48, padding=True, return_tensors="pt")

    def classes_loss(model):
        return model(**tokenizer(texts, padding=True, return_tensors="pt"), labels=torch.tensor([0, 1, 2])).loss

    def choice_loss(model):
        batches = [{key: ids[None] for key, ids in pairs(row).items()} for row in questions]
        places = [0, 1, 1]
        return sum(model(**b, labels=torch.tensor([p])).loss for b, p in zip(batches, places)) / 3

    def flat(tensor):
        return [round(x, 7) for x in tensor.flatten().tolist()]

    result = {"texts": texts, "questions": questions}
    result["pairs"] = [[[i for i in ids if i] for ids in pairs(row)["input_ids"].tolist()] for row in questions]
    for name, kind, loss_of in (
        ("classes", BertForSequenceClassification, classes_loss),
        ("choice", BertForMultipleChoice, choice_loss),
    ):
        torch.manual_seed(1)
        model = kind.from_pretrained(HERE / "tiny-bert", num_labels=3).eval()
        pooler, head = model.bert.pooler.dense, model.classifier
        with torch.no_grad():
            for value in [*pooler.parameters(), *head.parameters()]:
                value.copy_(torch.randn_like(value) * 0.2)
        own = result[name] = {"losses": [], "norms": []}
        own["pooler"] = {"poolerWeight": flat(pooler.weight.T), "poolerBias": flat(pooler.bias)}
        own["head"] = {"headWeight": flat(head.weight.T), "headBias": flat(head.bias)}
        optimiser = torch.optim.AdamW(model.parameters(), lr=1e-3, weight_decay=0)
        for _ in range(4):
            optimiser.zero_grad()
            loss = loss_of(model)
            loss.backward()
            own["norms"].append(torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0).item())
            own["losses"].append(loss.item())
            optimiser.step()
    write("standard-heads.json", result)


def large_model(file, name, revision, length):
    """Token ids for every text, and for a few the unit-length mean of the last states."""
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    model = AutoModel.from_pretrained(name, revision=revision).eval()
    # Long enough for every bucket of MPNet's relative positions.
    embedded = [*TEXTS[:3], TEXTS[6], TEXTS[-1][:620]]
    rows = []
    for text in [*TEXTS, embedded[-1]]:
        tokens = tokenizer(text, truncation=True, max_length=length, return_tensors="pt")
        rows.append({"text": text, "ids": tokens["input_ids"][0].tolist()})
        if text in embedded:
            mean = torch.nn.functional.normalize(model(**tokens).last_hidden_state.mean(1))
            rows[-1]["embedding"] = [round(x, 6) for x in mean[0].tolist()]
    write(file, rows)


def write(name, value):
    (HERE / name).write_text(json.dumps(value, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    tiny_bert()
    standard_heads()
    minilm()
    large_model("bert-base.json", *BERT_BASE, 512)
    large_model("mpnet.json", *MPNET, 384)
