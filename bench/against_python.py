"""Holds the built command against Python: embeddings of published models, and every kind of export.

    pip install torch transformers sentence-transformers sentencepiece
    npm run build
    python bench/against_python.py embeddings [MODEL...]   # by default, each pinned model
    python bench/against_python.py exports [MODEL...]      # by default, each family's tiny model

An export is run by the Python in its own model card. It exits with 1 if any figure misses its limit.
"""

import contextlib
import io
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "test/reference"
TEXTS = json.loads((REFERENCE / "tokenizers.json").read_text())["texts"]
QUESTIONS = [
    {"question": text, "options": [TEXTS[(at + step) % 3] + str(step) for step in range(2 + at % 2)]}
    for at, text in enumerate(TEXTS[:3] + TEXTS[6:9] + TEXTS[20:22])
]
PREDICT = """
const { loadClassifier } = await import(process.argv[1]);
const model = await loadClassifier(process.argv[2], { backend: 'wasm' });
console.log(JSON.stringify(await model.predict(JSON.parse(process.argv[3]))));
"""


def node(*args):
    result = subprocess.run(["node", *map(str, args)], capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout


def winnow(command, rows, scratch, *flags):
    file = scratch / "rows.jsonl"
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    node(ROOT / "dist/node/winnow.js", command, file, "--backend", "wasm", *flags)


def embeddings(model, scratch):
    from sentence_transformers import SentenceTransformer

    winnow("embed", [{"text": text} for text in TEXTS], scratch, "--model", model, "--out", scratch / "e.npy")
    prompt = "query: " if "e5-" in model else None
    theirs = SentenceTransformer(model).encode(TEXTS, prompt=prompt, normalize_embeddings=True)
    cosine = (np.load(scratch / "e.npy").astype(float) * theirs).sum(1).min()
    yield f"lowest cosine {cosine:.7f}", cosine >= 0.9999


def exports(model, scratch):
    texts = [{"text": text, "label": "abc"[at % 3]} for at, text in enumerate(TEXTS)]
    questions = [{**question, "answer": "AB"[at % 2]} for at, question in enumerate(QUESTIONS)]
    several = [{**row, "label": ["a; b", "c", "(none)"][at % 3]} for at, row in enumerate(texts)]
    for learner in ("head", "finetune"):
        for kind, rows, items, flags in (
            ("texts", texts, TEXTS, []),
            ("chunks and a prefix", texts, TEXTS, ["--chunks", "--prefix", "query: "]),
            ("several labels", several, TEXTS, ["--multi-label"]),
            ("questions", questions, QUESTIONS, []),
        ):
            out = scratch / "model"
            winnow("train", rows, scratch, "--model", model, "--learner", learner, "--epochs", 2, "--out", out, *flags)
            library = (ROOT / "dist/node/library-node.js").as_uri()
            ours = json.loads(node("--input-type=module", "-e", PREDICT, library, out, json.dumps(items)))
            card = {}
            with contextlib.chdir(out), contextlib.redirect_stdout(io.StringIO()):
                exec(re.search(r"```python\n(.*?)```", (out / "README.md").read_text(), re.S)[1], card)
            theirs = [card["probabilities"](**item) if kind == "questions" else card["probabilities"](item) for item in items]
            gap = max(np.abs(own["probabilities"] - other.numpy()).max() for own, other in zip(ours, theirs))
            yield f"{learner}, {kind}: largest gap {gap:.1e}", gap <= 1e-3


if __name__ == "__main__":
    check, *models = sys.argv[1:]
    pinned = json.loads((ROOT / "src/models/pinned.json").read_text())
    tiny = [REFERENCE / "tiny-bert", *sorted((REFERENCE / "families").iterdir())]
    run, usual = {"embeddings": (embeddings, pinned), "exports": (exports, tiny)}[check]
    passed = True
    for model in map(str, models or usual):
        with tempfile.TemporaryDirectory() as scratch:
            for figure, within in run(model, Path(scratch)):
                print("ok  " if within else "FAIL", Path(model).name, figure, flush=True)
                passed &= within
    sys.exit(0 if passed else 1)
