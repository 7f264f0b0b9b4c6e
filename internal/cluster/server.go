package cluster

import (
	"context"
	"crypto/x509"
	"log/slog"
	"net"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/wire"
)

const stopTimeout = 2 * time.Second

// server is a gRPC server with health and reflection, whose streams end when it stops.
type server struct {
	grpc   *grpc.Server
	health *health.Server
	role   Role
	log    *slog.Logger
	calls  *prometheus.CounterVec
	life   context.Context
	end    context.CancelFunc
}

func newServer(cfg Config, metrics prometheus.Registerer) (*server, error) {
	security, err := transportSecurity(cfg.Secret, x509.ExtKeyUsageServerAuth)
	if err != nil {
		return nil, err
	}
	s := &server{health: health.NewServer(), role: cfg.Role, log: cfg.Log}
	s.life, s.end = context.WithCancel(context.Background())
	s.calls = promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "graphspace_rpcs_total", Help: "Calls answered, by method and status.",
	}, []string{"method", "code"})
	s.grpc = grpc.NewServer(
		grpc.Creds(security),
		grpc.ConnectionTimeout(2*connectTimeout),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingInterval / 2, PermitWithoutStream: true}),
		// Without pings of its own, a caller that vanished would hold its call for hours.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 3 * pingInterval, Timeout: pingTimeout}),
		grpc.UnaryInterceptor(s.unary),
		grpc.StreamInterceptor(s.stream),
	)
	grpc_health_v1.RegisterHealthServer(s.grpc, s.health)
	reflection.Register(s.grpc)
	return s, nil
}

func (s *server) serve(ctx context.Context, listener net.Listener, drain func()) error {
	defer s.end()
	served := make(chan error, 1)
	go func() { served <- s.grpc.Serve(listener) }()
	select {
	case err := <-served:
		s.grpc.Stop()
		return err
	case <-ctx.Done():
	}
	s.health.Shutdown()
	drain()
	s.end()
	go s.grpc.GracefulStop()
	// A handler may be waiting on its peer, or be in a step that cannot be cancelled.
	defer time.AfterFunc(stopTimeout, s.grpc.Stop).Stop()
	<-served
	return nil
}

func (s *server) unary(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (reply any, err error) {
	defer s.finish(info.FullMethod, &err)
	defer Recover(s.log, &err)
	return handler(ctx, req)
}

func (s *server) stream(impl any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) (err error) {
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	defer s.finish(info.FullMethod, &err)
	defer Recover(s.log, &err)
	return handler(impl, boundStream{stream, ctx})
}

// finish gives a handler's error its status.
func (s *server) finish(method string, err *error) {
	*err = wire.FromError(*err)
	if status.Code(*err) == codes.Canceled && s.life.Err() != nil {
		*err = Stopping(s.role)
	}
	s.calls.WithLabelValues(method, status.Code(*err).String()).Inc()
}

// Stopping is the error for a call that a node turns away as it stops.
func Stopping(role Role) error { return status.Errorf(codes.Unavailable, "the %s is stopping", role) }

// boundStream is a stream whose context also ends with the server's.
type boundStream struct {
	grpc.ServerStream
	ctx context.Context
}

func (s boundStream) Context() context.Context { return s.ctx }
