"""Prints server/web/example.csv: made-up payments, scored for fraud by a made-up model."""

import math
import random

ROWS = 3000
PREVALENCE = 0.12
SEPARATION = {"card": 2.2, "transfer": 1.9, "wallet": 1.4}

draw = random.Random(7)
print("label,score,channel")
for _ in range(ROWS):
    channel, separation = draw.choice(list(SEPARATION.items()))
    fraud = draw.random() < PREVALENCE
    evidence = draw.gauss(separation * fraud, 1)
    log_odds = separation * (evidence - separation / 2) + math.log(PREVALENCE / (1 - PREVALENCE))
    print(f"{fraud:d},{1 / (1 + math.exp(-log_odds)):.4f},{channel}")
