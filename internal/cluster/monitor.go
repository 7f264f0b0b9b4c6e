package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// monitor serves health and metrics over plain HTTP, since Kubernetes' gRPC
// probe has no TLS. It tells nothing of any job's contents.
type monitor struct {
	metrics *prometheus.Registry
	ready   atomic.Pointer[func() bool] // nil until the node serves
	close   func()
}

func startMonitor(ctx context.Context, cfg Config) (*monitor, error) {
	m := &monitor{metrics: prometheus.NewRegistry(), close: func() {}}
	if cfg.HTTP == "" {
		return m, nil
	}
	address, err := resolveOwn(ctx, cfg.HTTP, cfg.Secret)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with `http`", err)
	}
	m.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.metrics, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if ready := m.ready.Load(); ready == nil || !(*ready)() {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	server := &http.Server{
		Handler: mux, ReadTimeout: pingTimeout, WriteTimeout: pingTimeout,
		ErrorLog: slog.NewLogLogger(cfg.Log.Handler(), slog.LevelWarn),
	}
	go func() { _ = server.Serve(listener) }() // it ends only by close
	m.close = func() { _ = server.Close() }
	cfg.Log.Info("monitoring", "http", listener.Addr().String())
	return m, nil
}
