"""Times one peer on one piece of work: peers.py WORK PEER FILE EDGES.

Prints the seconds of the fastest run. FILE is an edge list on EDGES/10 nodes,
unless the work is reading it. Set-up is never timed.
"""

import sys
import time

import numpy as np

work, peer, path, size = sys.argv[1:]
n = int(size) // 10
rng = np.random.default_rng(1)
BLOCKS = 10


def edges():
    return np.fromfile(path, sep=" ", dtype=np.int64).reshape(-1, 2)


def blocks():
    return np.arange(n) % BLOCKS if work == "sbm" else np.zeros(n, dtype=np.int64)


def block_counts():
    b, e = blocks(), edges()
    counts = np.zeros((b.max() + 1,) * 2, dtype=np.int64)
    np.add.at(counts, (b[e[:, 0]], b[e[:, 1]]), 1)
    return counts


def degrees():
    return [np.bincount(ends, minlength=n) for ends in edges().T]


def numpy_configuration():
    from scipy.stats import binom

    out, into = degrees()
    m = out.sum()
    sources, targets = np.repeat(np.arange(n), out) * n, np.repeat(np.arange(n), into)
    (outs, out_class), (ins, in_class) = (np.unique(k, return_inverse=True) for k in (out, into))
    # E[min(w, X)] by class and weight. A binomial table costs the same to use as
    # the true one, and SciPy would take hours to fill that.
    table = binom.sf(np.arange(12), outs[:, None, None], ins[None, :, None] / m).cumsum(axis=2)

    def run():
        pairs, weights = np.unique(sources + rng.permutation(targets), return_counts=True)
        return table[out_class[pairs // n], in_class[pairs % n], np.minimum(weights, 12) - 1].sum()

    return run


def numpy_blocks():
    from scipy.stats import binom

    counts = block_counts()
    count, width = len(counts), n // len(counts)
    cells = width**2
    first_cells = np.repeat(np.arange(count**2) * cells, counts.ravel())
    table = binom.sf(np.arange(12), counts.reshape(-1, 1), 1 / cells).cumsum(axis=1).ravel()

    def run():
        pairs, weights = np.unique(first_cells + rng.integers(cells, size=len(first_cells)), return_counts=True)
        return table[pairs // cells * 12 + np.minimum(weights, 12) - 1].sum()

    return run


def graph_tool_sample():
    import graph_tool.generation as gt

    counts, b = block_counts(), blocks()
    fixed = dict(zip(("out_degs", "in_degs"), degrees()), micro_degs=True) if work == "configuration" else {}
    return lambda: gt.generate_sbm(b, counts, directed=True, micro_ers=True, **fixed)


def igraph_configuration():
    import igraph

    out, into = (k.tolist() for k in degrees())
    return lambda: igraph.Graph.Degree_Sequence(out, into, method="configuration")


def networkit_er():
    import networkit as nk

    return lambda: nk.generators.ErdosRenyiGenerator(n, int(size) / n**2, directed=True, selfLoops=True).generate()


def networkit_curveball():
    import networkit as nk

    g, trades = nk.Graph(n), 20
    for u, v in edges().tolist():
        g.addEdge(u, v)

    def run():
        chain = nk.randomization.GlobalCurveball(g, trades)
        chain.run()
        return chain.getGraph()

    return run


def igraph_transitivity():
    import igraph

    return igraph.Graph(n, edges().tolist()).transitivity_undirected


def read():
    if peer == "networkit":
        import networkit as nk

        return lambda: nk.graphio.EdgeListReader(" ", 0, directed=True).read(path)
    if peer == "igraph":
        from igraph import Graph

        readers = {"txt": Graph.Read_Edgelist, "ncol": Graph.Read_Ncol, "gml": Graph.Read_GML,
                   "graphml": Graph.Read_GraphML, "net": Graph.Read_Pajek}
    else:
        import networkx as nx
        import scipy.io

        readers = {"csv": lambda p: nx.read_edgelist(p, delimiter=",", create_using=nx.MultiDiGraph),
                   "gexf": nx.read_gexf, "graphml": nx.read_graphml,
                   "mtx": lambda p: nx.from_scipy_sparse_array(scipy.io.mmread(p), create_using=nx.DiGraph)}
    reader = readers[path.rsplit(".", 1)[1]]
    return lambda: reader(path)


prepare = read if work == "read" else {
    ("configuration", "numpy"): numpy_configuration,
    ("configuration", "graph-tool"): graph_tool_sample,
    ("configuration", "igraph"): igraph_configuration,
    ("er", "numpy"): numpy_blocks,
    ("er", "graph-tool"): graph_tool_sample,
    ("er", "networkit"): networkit_er,
    ("sbm", "numpy"): numpy_blocks,
    ("sbm", "graph-tool"): graph_tool_sample,
    ("curveball", "networkit"): networkit_curveball,
    ("transitivity", "igraph"): igraph_transitivity,
}[work, peer]

run = prepare()
# As for graphspace: the best of at least three batches, over at least a second.
best, batches, start = float("inf"), 0, time.perf_counter()
while batches < 3 or time.perf_counter() - start < 1:
    runs, before = 0, time.perf_counter()
    while runs == 0 or time.perf_counter() - before < 0.02:
        run()
        runs += 1
    best, batches = min(best, (time.perf_counter() - before) / runs), batches + 1
print(best)
