package main

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// mocks are workers in this process. They join and talk to a coordinator as real ones do,
// but do not gossip among themselves. They compute nothing, and answer only for exact EDEV alone.
type mocks struct {
	workers, threads int
	sample           time.Duration // that each pretends to take
	forgetful        bool          // they fetch the input for every shard

	shards, bytes atomic.Int64
}

func (m *mocks) join(h head) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	for i := range m.workers {
		// One machine does the work of them all, so they join in turn.
		if i%50 == 0 {
			h.awaitWorkers(i)
		}
		node := rig.Must(cluster.Listen(ctx, cluster.Config{
			Options: cluster.Options{Secret: secret}, Role: cluster.Worker, Version: shard.Protocol,
			Join: h.address, Slots: m.threads, Memory: 1 << 50, Passive: true,
		}))
		pb.RegisterWorkerServiceServer(node, &mock{mocks: m})
		serving.Go(func() { rig.Check(node.Serve(ctx, func() {})) })
	}
	h.awaitWorkers(m.workers)
	return func() {
		cancel()
		serving.Wait()
	}
}

type mock struct {
	pb.UnimplementedWorkerServiceServer
	*mocks
	fetched atomic.Bool
}

func (m *mock) Compute(stream pb.WorkerService_ComputeServer) error {
	beat := func(hasInput bool) {
		_ = stream.Send(&pb.ComputeResponse{Event: &pb.ComputeResponse_Heartbeat{Heartbeat: &pb.Heartbeat{HasInput: hasInput}}}) // the last send tells
	}
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	beat(false)
	if !m.fetched.Swap(true) || m.forgetful {
		if err := m.fetch(stream); !errors.Is(err, io.EOF) {
			return err
		}
		beat(true)
	}
	graphs := wire.ToShard(first.GetTask()).Graphs
	left := m.sample * time.Duration(graphs.Len())
	for ; left > time.Second; left -= time.Second {
		time.Sleep(time.Second)
		beat(true)
	}
	time.Sleep(left)
	partial := new(pb.Partial)
	for i := graphs.First; i < graphs.End; i++ {
		partial.Values = append(partial.Values, float64(i))
	}
	m.shards.Add(1)
	return stream.Send(&pb.ComputeResponse{Event: &pb.ComputeResponse_Partial{Partial: partial}})
}

func (m *mock) fetch(stream pb.WorkerService_ComputeServer) error {
	err := stream.Send(&pb.ComputeResponse{Event: &pb.ComputeResponse_InputWanted{InputWanted: new(pb.InputWanted)}})
	for err == nil {
		var chunk *pb.ComputeRequest
		chunk, err = stream.Recv()
		m.bytes.Add(int64(len(chunk.GetInputChunk())))
	}
	return err
}

func (*mock) Release(context.Context, *pb.ReleaseRequest) (*pb.ReleaseResponse, error) {
	return new(pb.ReleaseResponse), nil
}
