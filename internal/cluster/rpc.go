package cluster

import (
	"context"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"runtime/debug"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/wire"
)

const (
	// Servers cut off a client that pings more often than they allow, so they
	// allow half of this.
	pingInterval = 10 * time.Second
	pingTimeout  = 20 * time.Second

	connectTimeout = 5 * time.Second
)

// Dial returns a connection to the node at HOST:PORT or @FILE. It connects when
// it is first used, and looks the target up again whenever it reconnects.
func Dial(target string, secret *Secret) (*grpc.ClientConn, error) {
	security, err := transportSecurity(secret, x509.ExtKeyUsageClientAuth)
	if err != nil {
		return nil, err
	}
	// The default delay grows to two minutes, long after a node has come back.
	delay := backoff.DefaultConfig
	delay.BaseDelay, delay.MaxDelay = 100*time.Millisecond, time.Second
	return grpc.NewClient("passthrough:///"+ServerName,
		grpc.WithTransportCredentials(security),
		grpc.WithNoProxy(),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (conn net.Conn, err error) {
			addresses, err := Locate(ctx, target, secret)
			for _, address := range addresses {
				dialer := net.Dialer{Timeout: connectTimeout / time.Duration(len(addresses))}
				if conn, err = dialer.DialContext(ctx, "tcp", address.String()); err == nil {
					break
				}
			}
			return conn, err
		}),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: delay, MinConnectTimeout: connectTimeout}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingInterval, Timeout: pingTimeout}),
	)
}

// Locate returns the addresses that Dial would now try. An error matches
// graph.ErrInvalid unless trying again may help.
func Locate(ctx context.Context, target string, secret *Secret) ([]netip.AddrPort, error) {
	return locate(ctx, target, secret, func(a Addresses) netip.AddrPort { return a.Listen })
}

func transportSecurity(secret *Secret, side x509.ExtKeyUsage) (credentials.TransportCredentials, error) {
	if secret == nil {
		return insecure.NewCredentials(), nil
	}
	cfg, err := secret.tlsConfig(side)
	return credentials.NewTLS(cfg), err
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
