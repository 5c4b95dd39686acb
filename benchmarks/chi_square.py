"""Simulated final totals against the exact 10x10 table: python benchmarks/chi_square.py [ROUNDS]"""

import sys

from scipy import stats

import puntobanco as pb

rounds = int(float(sys.argv[1])) if len(sys.argv) > 1 else 10**11
run = pb.simulate(rounds=rounds, seed=1, procedure=pb.Procedure(max_rounds=60))
exact = {cell: float(chance) for cell, chance in pb.odds().totals().items()}

test = stats.chisquare([run.totals[cell] for cell in exact], [rounds * p for p in exact.values()])
scores = [
    (run.total_rates[c].value - p) / run.total_rates[c].standard_error for c, p in exact.items()
]
print(run)
print(f"chi-square {test.statistic:.1f} on 99 degrees of freedom, p = {test.pvalue:.2f}")
print(f"largest of the 100 z-scores: {max(map(abs, scores)):.2f}")
