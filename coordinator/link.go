package coordinator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

const releaseTimeout = time.Second

// link is the connection to one worker.
type link struct {
	member cluster.Member
	conn   *grpc.ClientConn
	worker pb.WorkerServiceClient
	log    *slog.Logger
	life   context.Context // ends when gossip drops the worker; calls under way go on
	cancel context.CancelFunc
	lost   chan struct{} // signals that a shard was lost
	calls  sync.WaitGroup
}

func newLink(member cluster.Member, secret *cluster.Secret, log *slog.Logger) (*link, error) {
	conn, err := cluster.Dial(member.Listen.String(), secret)
	if err != nil {
		return nil, err
	}
	l := &link{member: member, conn: conn, worker: pb.NewWorkerServiceClient(conn), log: log, lost: make(chan struct{}, 1)}
	l.life, l.cancel = context.WithCancel(context.Background())
	return l, nil
}

func (l *link) close() {
	l.calls.Wait()
	_ = l.conn.Close() // fails only if it is closed already
}

// compute has the worker compute a task, and calls alive at each sign of life.
// The caller must cancel ctx afterwards, to free the stream.
func (l *link) compute(ctx context.Context, task *pb.Task, inputPath string, alive func(hasInput bool)) (_ shard.Partial, err error) {
	defer cluster.Recover(l.log, &err)
	stream, err := l.worker.Compute(ctx)
	if err == nil {
		err = stream.Send(&pb.ComputeRequest{Step: &pb.ComputeRequest_Task{Task: task}})
	}
	// A send on a stream that has ended gives io.EOF, and Recv then has the reason.
	for err == nil || errors.Is(err, io.EOF) {
		var reply *pb.ComputeResponse
		if reply, err = stream.Recv(); errors.Is(err, io.EOF) {
			return shard.Partial{}, errors.New("the call ended without an answer")
		} else if err != nil {
			break
		}
		alive(reply.GetHeartbeat().GetHasInput())
		switch event := reply.GetEvent().(type) {
		case *pb.ComputeResponse_Partial:
			return wire.ToPartial(event.Partial), nil
		case *pb.ComputeResponse_InputWanted:
			err = sendInput(stream, inputPath, func() { alive(false) })
		}
	}
	return shard.Partial{}, wire.ToError(err)
}

// sendInput counts each chunk as a sign of life: flow control stops the sending
// soon after the worker stops reading.
func sendInput(stream pb.WorkerService_ComputeClient, path string, alive func()) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // only read
	info, err := file.Stat()
	if err != nil {
		return err
	}
	for left := info.Size(); left > 0; left -= wire.MaxPayload {
		chunk := make([]byte, min(left, wire.MaxPayload))
		if _, err := io.ReadFull(file, chunk); err != nil {
			// Not wrapped: an io.EOF here is not the stream's.
			return fmt.Errorf("reading the stored input: %s", err.Error())
		}
		if err := stream.Send(&pb.ComputeRequest{Step: &pb.ComputeRequest_InputChunk{InputChunk: chunk}}); err != nil {
			return err
		}
		alive()
	}
	return stream.CloseSend()
}

// release may fail: a worker also frees a job that has long been unused.
func (l *link) release(work *pb.Work) {
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	if _, err := l.worker.Release(ctx, &pb.ReleaseRequest{Work: work}); err != nil {
		l.log.Debug("cannot release a job", "worker", l.member.Name, "error", err)
	}
}
