"""Draw true graphs with NetworkX and NumPy, and save them as bare edge lists.

    python bench/calibrate/draw.py DIR
    go run ./bench/calibrate -drawn DIR -only ^drawn/
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import networkx as nx
import numpy as np

TRIALS = 400
Draw = Callable[[int], nx.Graph]


def shuffled(graph: nx.Graph, seed: int) -> nx.Graph:
    """Hide the order in which the nodes were made."""
    names = np.random.default_rng(seed).permutation(len(graph))
    return nx.relabel_nodes(graph, dict(zip(graph, names.tolist(), strict=True)))


def planted(sizes: list[int], within: float, between: float) -> Draw:
    chances = np.where(np.eye(len(sizes)), within, between).tolist()
    return lambda seed: nx.stochastic_block_model(sizes, chances, seed=seed)


def degree_corrected(seed: int) -> nx.Graph:
    """Each pair's log-odds are a term for either node and one for their blocks."""
    rng = np.random.default_rng(seed)
    blocks, pulls = np.arange(150) % 3, rng.lognormal(0, 0.5, 150)
    odds = np.outer(pulls, pulls) * np.where(blocks[:, None] == blocks, 0.16, 0.012)
    return nx.from_numpy_array(np.triu(rng.random(odds.shape) < odds / (1 + odds), 1))


def gravity(nodes: int, edges: int) -> Draw:
    def draw(seed: int) -> nx.Graph:
        rng = np.random.default_rng(seed)
        places, sizes = rng.random((nodes, 2)), rng.lognormal(0, 0.7, nodes)
        distances = np.linalg.norm(places[:, None] - places, axis=2)
        np.fill_diagonal(distances, np.inf)
        rates = np.outer(sizes, sizes) * distances**-1.2
        flows = rng.poisson(edges * rates / rates.sum())
        graph = nx.from_numpy_array(flows, True, nx.MultiDiGraph)
        nx.set_node_attributes(graph, dict(enumerate(places)), "pos")
        nx.set_node_attributes(graph, dict(enumerate(sizes)), "size")
        return graph

    return draw


def homophily(seed: int) -> nx.Graph:
    graph = planted([50, 50, 50], 0.035, 0.007)(seed)
    nx.set_node_attributes(graph, nx.get_node_attributes(graph, "block"), "size")
    return graph


STUDIES: list[tuple[str, str, dict[str, str], Draw]] = [
    ("gnm_random_graph(1000, 1500)", "er", {}, lambda s: nx.gnm_random_graph(1000, 1500, s)),
    ("gnp_random_graph(300, 0.01)", "sbm", {}, lambda s: nx.gnp_random_graph(300, 0.01, s)),
    ("stochastic_block_model, dense", "sbm", {}, planted([40, 40, 40], 0.25, 0.03)),
    ("stochastic_block_model, sparse", "sbm", {}, planted([150, 150], 0.027, 0.001)),
    ("degree-corrected blocks", "dcsbm", {}, degree_corrected),
    ("barabasi_albert_graph(300, 3)", "ba", {}, lambda s: nx.barabasi_albert_graph(300, 3, s)),
    ("barabasi_albert_graph(300, 1)", "ba", {}, lambda s: nx.barabasi_albert_graph(300, 1, s)),
    ("waxman_graph(120, 0.4, 0.1)", "waxman", {}, lambda s: nx.waxman_graph(120, 0.4, 0.1, seed=s)),
    ("Poisson flows", "gravity", {}, gravity(150, 600)),
    ("Poisson flows by mass", "gravity", {"Mass": "size"}, gravity(150, 600)),
    ("sparse homophily", "ergm", {"Terms": "edges + nodematch(size)"}, homophily),
]


def save(graph: nx.Graph, path: Path, table: bool) -> None:
    """The table has only the nodes that the list has."""
    nx.write_edgelist(graph, path.with_suffix(".txt"), data=False)
    if not table:
        return
    rows = ["id,x,y,size"]
    for node, data in graph.nodes(data=True):
        if graph.degree(node) > 0:
            x, y = data.get("pos", (0, 0))
            rows.append(f"{node},{x},{y},{data.get('size', 1)}")
    path.with_suffix(".csv").write_text("\n".join(rows) + "\n")


def main(directory: Path) -> None:
    index = []
    for number, (name, model, fitting, draw) in enumerate(STUDIES):
        folder = directory / str(number)
        folder.mkdir(parents=True, exist_ok=True)
        table = model in ("waxman", "gravity", "ergm")
        for trial in range(TRIALS):
            graph = shuffled(draw(trial), trial)
            save(graph, folder / str(trial), table)
        index.append(
            {
                "Name": f"{model}, {name}",
                "Folder": folder.name,
                "Model": model,
                "Fitting": fitting,
                "Trials": TRIALS,
                "Directed": graph.is_directed(),
                "Multi": graph.is_multigraph(),
                "Table": table,
            }
        )
    (directory / "studies.json").write_text(json.dumps(index))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
