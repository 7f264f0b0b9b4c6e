package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"runtime/debug"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/pkg/wire"
)

const (
	// Servers cut off a client that pings more often than they allow, so they
	// allow half of this.
	pingInterval = 10 * time.Second
	pingTimeout  = 20 * time.Second

	connectTimeout = 5 * time.Second
	stopTimeout    = 2 * time.Second
)

// Dial returns a connection to a node, which connects when it is first used.
func Dial(address netip.AddrPort) (*grpc.ClientConn, error) {
	// The default delay grows to two minutes, long after a node has come back.
	delay := backoff.DefaultConfig
	delay.BaseDelay, delay.MaxDelay = 100*time.Millisecond, 2*time.Second
	return grpc.NewClient("passthrough:///"+address.String(),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithNoProxy(),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: delay, MinConnectTimeout: connectTimeout}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingInterval, Timeout: pingTimeout}),
	)
}

// Probe reports whether the named service answers on conn within a few seconds.
func Probe(ctx context.Context, conn *grpc.ClientConn, service string) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	reply, err := grpc_health_v1.NewHealthClient(conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{Service: service})
	if err == nil && reply.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
		err = status.Error(codes.Unavailable, "it is stopping")
	}
	return wire.ToError(err)
}

// Recover is to be deferred. It logs a panic and makes it an error, so that one
// bad job does not end the others.
func Recover(log *slog.Logger, err *error) {
	if cause := recover(); cause != nil {
		log.Error("recovered from a panic", "cause", cause, "stack", string(debug.Stack()))
		*err = fmt.Errorf("panic: %v", cause)
	}
}

// server is a gRPC server with health and reflection, whose streams end when it stops.
type server struct {
	grpc   *grpc.Server
	health *health.Server
	role   Role
	log    *slog.Logger
	life   context.Context // set before any call arrives
}

func newServer(role Role, log *slog.Logger) *server {
	s := &server{health: health.NewServer(), role: role, log: log}
	s.grpc = grpc.NewServer(
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingInterval / 2, PermitWithoutStream: true}),
		grpc.UnaryInterceptor(s.unary),
		grpc.StreamInterceptor(s.stream),
	)
	grpc_health_v1.RegisterHealthServer(s.grpc, s.health)
	reflection.Register(s.grpc)
	return s
}

func (s *server) register(desc *grpc.ServiceDesc, impl any) {
	s.grpc.RegisterService(desc, impl)
	s.health.SetServingStatus(desc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
}

func (s *server) serve(ctx context.Context, listener net.Listener) error {
	ctx, cancel := context.WithCancel(ctx)
	s.life = ctx
	served := make(chan error, 1)
	go func() {
		defer cancel()
		served <- s.grpc.Serve(listener)
	}()
	<-ctx.Done()
	select {
	case err := <-served:
		s.grpc.Stop()
		return err
	default:
	}

	s.health.Shutdown()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		s.grpc.GracefulStop()
	}()
	select {
	case <-stopped:
	case <-time.After(stopTimeout):
		// A handler is waiting on its peer, or is in a step that cannot be cancelled.
		s.grpc.Stop()
	}
	<-served
	return nil
}

func (s *server) unary(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (reply any, err error) {
	defer s.finish(&err)
	defer Recover(s.log, &err)
	return handler(ctx, req)
}

func (s *server) stream(impl any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handler grpc.StreamHandler) (err error) {
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	defer s.finish(&err)
	defer Recover(s.log, &err)
	return handler(impl, boundStream{stream, ctx})
}

// finish gives a handler's error its status.
func (s *server) finish(err *error) {
	*err = wire.FromError(*err)
	if status.Code(*err) == codes.Canceled && s.life.Err() != nil {
		*err = status.Errorf(codes.Unavailable, "the %s is stopping", s.role)
	}
}

// boundStream is a stream whose context also ends with the server's.
type boundStream struct {
	grpc.ServerStream
	ctx context.Context
}

func (s boundStream) Context() context.Context { return s.ctx }
