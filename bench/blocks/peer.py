"""Runs graph-tool's search on the edge list in standard input.

The arguments are the nodes, whether directed, whether degree-corrected, and the
runs. The first line of input gives each node's side. Each run prints its
description length, its blocks and its CPU seconds.
"""
import sys
import time

import graph_tool.all as gt
import numpy as np

nodes, directed, corrected, runs = map(int, sys.argv[1:])
sides = [int(side) for side in sys.stdin.readline().split()]
edges = np.loadtxt(sys.stdin, dtype=np.int64, ndmin=2)
g = gt.Graph(directed=bool(directed))
g.add_vertex(nodes)
g.add_edge_list(edges[:, :2])
model = {"deg_corr": bool(corrected)}
if edges[:, 2].max() > 1:
    model["eweight"] = g.new_ep("int", vals=edges[:, 2])
limits = {"clabel": g.new_vp("int", vals=sides)} if sides else {}

for seed in range(1, runs + 1):
    gt.seed_rng(seed)
    np.random.seed(seed)
    start = time.process_time()
    state = gt.minimize_blockmodel_dl(g, state_args=model | limits)
    seconds = time.process_time() - start
    print(gt.BlockState(g, b=state.b, **model).entropy(), state.get_nonempty_B(), seconds)
