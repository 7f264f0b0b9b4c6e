package worker

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// Heartbeats follow the clock and not the work, because one graph of a large
// job can take longer than any useful lease.
const heartbeatInterval = time.Second

// call is the worker's side of one Compute stream.
type call struct {
	stream        pb.WorkerService_ComputeServer
	sending       sync.Mutex // gRPC allows one sender at a time
	stopHeartbeat func()
	hasInput      atomic.Bool
	unread        []byte
	received      int64
}

func startCall(stream pb.WorkerService_ComputeServer) *call {
	c := &call{stream: stream}
	c.beat()
	ctx, stop := context.WithCancel(stream.Context())
	var beating sync.WaitGroup
	beating.Go(func() {
		for cluster.Sleep(ctx, heartbeatInterval) == nil {
			c.beat()
		}
	})
	c.stopHeartbeat = func() {
		stop()
		beating.Wait()
	}
	return c
}

// beat ignores a send that fails: that also ends the stream's context, which stops the work.
func (c *call) beat() {
	_ = c.send(&pb.ComputeResponse{Event: &pb.ComputeResponse_Heartbeat{Heartbeat: &pb.Heartbeat{HasInput: c.hasInput.Load()}}})
}

func (c *call) send(reply *pb.ComputeResponse) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	return c.stream.Send(reply)
}

// receiveInput asks for the input, and checks it: a wrong one would be cached
// and give wrong results.
func (c *call) receiveInput(digest string) (shard.Input, error) {
	if err := c.send(&pb.ComputeResponse{Event: &pb.ComputeResponse_InputWanted{InputWanted: new(pb.InputWanted)}}); err != nil {
		return shard.Input{}, err
	}
	hash := sha256.New()
	in, err := wire.ReadInput(io.TeeReader(c, hash))
	if err != nil {
		return shard.Input{}, err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != digest {
		return shard.Input{}, status.Errorf(codes.DataLoss, "the input's digest is %s, not %.80q", got, digest)
	}
	return in, nil
}

// Read returns the bytes of the input's chunks.
func (c *call) Read(p []byte) (int, error) {
	for len(c.unread) == 0 {
		if err := c.stream.Context().Err(); err != nil {
			return 0, err
		}
		req, err := c.stream.Recv()
		if err != nil {
			return 0, err
		}
		c.unread = req.GetInputChunk()
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	c.received += int64(n)
	return n, nil
}
