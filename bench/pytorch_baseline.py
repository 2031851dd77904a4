"""The benchmark's training step in eager PyTorch, f32 with TF32 off. It needs only torch."""

import json
import statistics
import time

import torch
from torch import nn

VOCABULARY, HIDDEN, INTERMEDIATE, LAYERS, HEADS, CLASSES = 30522, 384, 1536, 6, 12, 4
SEQUENCES, LENGTH = 16, 32


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(VOCABULARY, HIDDEN)
        self.positions = nn.Embedding(512, HIDDEN)
        self.types = nn.Embedding(2, HIDDEN)
        self.norm = nn.Sequential(nn.LayerNorm(HIDDEN, 1e-12), nn.Dropout(0.1))
        self.layers = nn.Sequential()
        for _ in range(LAYERS):
            layer = nn.TransformerEncoderLayer(HIDDEN, HEADS, INTERMEDIATE, 0.1, "gelu", 1e-12, True)
            layer.dropout = nn.Identity()  # BERT has none inside the feed-forward block.
            self.layers.append(layer)
        self.head = nn.Linear(HIDDEN, CLASSES)

    def forward(self, ids):
        states = self.words(ids) + self.positions.weight[:LENGTH] + self.types.weight[0]
        return self.head(self.layers(self.norm(states)).mean(1))


def main() -> None:
    torch.manual_seed(0)
    torch.backends.cuda.matmul.allow_tf32 = False
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = Classifier().to(device)
    optimiser = torch.optim.AdamW(model.parameters(), 1e-4, weight_decay=0.01)
    ids = torch.randint(VOCABULARY, (SEQUENCES, LENGTH), device=device)
    labels = torch.randint(CLASSES, (SEQUENCES,), device=device)
    times = []
    for _ in range(25):
        started = time.perf_counter()
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(model(ids), labels)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        loss.item()  # Waits for the device.
        times.append(1000 * (time.perf_counter() - started))
    name = torch.cuda.get_device_name() if device == "cuda" else "CPU"
    step_ms = statistics.median(times[5:])
    print(json.dumps({"device": name, "torch": torch.__version__, "stepMs": step_ms}))


if __name__ == "__main__":
    main()
