"""Writes files/: made-up rows, as other programs save them.

    pip install openpyxl pandas pyarrow datasets
"""

import datetime
from decimal import Decimal
from pathlib import Path

import datasets
import openpyxl
import pandas as pd

OUT = Path(__file__).parent / "files"
OUT.mkdir(exist_ok=True)
TEXTS, LABELS = ["it broke, again", "refund me", "no sound"], ["bug", "billing", "bug"]

book = openpyxl.Workbook()
book.active.title = "Empty"
sheet = book.create_sheet("March")
for row in [
    ["Tickets in March"],
    [],
    ["id", "Text", "Label", "opened", "price"],
    ["007", TEXTS[0], LABELS[0], datetime.date(2024, 3, 1), 1.1],
    ["12345678901234567890", TEXTS[1], LABELS[1], datetime.datetime(2024, 3, 2, 13, 5, 9), 20],
    [],
    ["9", TEXTS[2], LABELS[2]],
]:
    sheet.append(row)
odd = book.create_sheet("Odd", 0)
odd.sheet_state = "hidden"
for row in [["text", "zip", "at"], ["=) so bad", 501, datetime.time(9, 30)], ["#N/A"]]:
    odd.append(row)
odd["B2"].number_format = "00000"
other = book.create_sheet("April")
for row in [["text", "label"], ["slow", "bug"]]:
    other.append(row)
book.save(OUT / "book.xlsx")

features = datasets.Features({"sms": datasets.Value("string"), "label": datasets.ClassLabel(names=["bug", "billing"])})
rows = {"sms": [*TEXTS, "hidden"], "label": [0, 1, 0, -1]}
datasets.Dataset.from_dict(rows, features).to_parquet(OUT / "classes.parquet")

choices = [{"label": ["A", "B"], "text": ["bank", "lake"]}] * 2
questions = {"question": ["Where is money?", "Where are fish?"], "choices": choices, "answerKey": ["A", "B"]}
datasets.Dataset.from_dict(questions).to_parquet(OUT / "questions.parquet")

frame = pd.DataFrame({"id": [2**62 + 1, 2, 3], "text": TEXTS, "label": pd.Categorical(LABELS), "score": [0.5, None, 2]})
frame["seen"] = pd.to_datetime(["2024-03-01T10:00:00.000120", "2024-03-01T00:00:00.000000", None])
frame["sum"] = [Decimal("12345678901234567890.50"), Decimal("-0.05"), None]
frame["utc"], frame["at"] = frame["seen"].dt.tz_localize("UTC"), [datetime.time(9, 30)] * 3
frame.to_parquet(OUT / "zstd.parquet", compression="zstd", row_group_size=2)
