"""Test a simple graph on a graphspace cluster, and print the result as JSON.

It needs grpcio and grpcio-tools. Each line of the file starts with two node numbers.

    python run_test.py edges.txt --model configuration --tls certificates
"""

import argparse
import sys
import time
import uuid
from pathlib import Path

import grpc
from google.protobuf import json_format

# grpcio-tools compiles the schema as it is imported.
sys.path.append(str(Path(__file__).resolve().parents[2] / "proto"))
inputs = grpc.protos("graphspace/v1/input.proto")
api, services = grpc.protos_and_services("graphspace/v1/coordinator.proto")

PART = 50_000  # edges that always fit in a message


def connect(address, tls):
    options = [("grpc.enable_http_proxy", 0)]
    if tls is None:
        return grpc.insecure_channel(address, options)
    pems = [(tls / name).read_bytes() for name in ("ca.pem", "client-key.pem", "client.pem")]
    options.append(("grpc.ssl_target_name_override", "graphspace"))
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(*pems), options)


def parts(edges, directed):
    for first in range(0, len(edges), PART):
        sources, targets = zip(*edges[first : first + PART])
        graph = inputs.Graph(directed=directed, sources=sources, targets=targets)
        yield api.UploadRequest(part=inputs.Input(graph=graph))


def watch(coordinator, job_id):
    runs = []  # a large result's values come ahead of it
    for event in coordinator.WatchJob(api.WatchJobRequest(id=job_id)):
        if event.HasField("values"):
            runs.append(event.values)
        elif event.HasField("result"):
            for run in runs:
                event.result.statistics[run.statistic].values.extend(run.values)
            return event.result


def patiently(call, seconds=60):
    """Repeats a call for that many seconds of the coordinator being away."""
    for _ in range(seconds):
        try:
            return call()
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.UNAVAILABLE:
                raise
            time.sleep(1)
    return call()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("edges", type=Path)
    parser.add_argument("--directed", action="store_true")
    parser.add_argument("--model", default="er")
    parser.add_argument("--stat", type=lambda text: text.split(","))
    parser.add_argument("--samples", type=int)
    parser.add_argument("--coordinator", default="127.0.0.1:7460")
    parser.add_argument("--tls", type=Path, help="what `graphspace secret export` wrote")
    args = parser.parse_args()

    edges = [tuple(map(int, line.split()[:2])) for line in args.edges.read_text().splitlines()]
    settings = inputs.Settings(model=args.model, statistics=args.stat, samples=args.samples)
    coordinator = services.CoordinatorServiceStub(connect(args.coordinator, args.tls))
    key = str(uuid.uuid4())  # so that a repeated submission makes no second job

    def submit():
        digest = coordinator.Upload(parts(edges, args.directed)).input_digest
        return coordinator.SubmitJob(api.SubmitJobRequest(input_digest=digest, settings=settings, idempotency_key=key)).job

    job = patiently(submit)
    result = patiently(lambda: watch(coordinator, job.id))
    print(json_format.MessageToJson(result, preserving_proto_field_name=True))


if __name__ == "__main__":
    main()
