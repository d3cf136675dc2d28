"""Rank passages as most programs do. Prints the milliseconds that one more ranking takes, once warm."""

import json
import sys
import time
from statistics import median

from sentence_transformers import CrossEncoder

job = json.load(sys.stdin)
# The weights are published in 16 bits, in which a CPU is several times slower.
model = CrossEncoder(job["model"], max_length=192, device="cpu", model_kwargs={"dtype": "float32"})
best, times = model.rank(job["query"], job["texts"])[0]["corpus_id"], []
for _ in range(job["again"]):
    start = time.perf_counter()
    model.rank(job["query"], job["texts"])
    times.append(time.perf_counter() - start)
print("best", best, "warm", median(times or [0]) * 1000)
