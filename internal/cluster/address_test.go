package cluster

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/memberlist"

	"github.com/graphspace/graphspace/pkg/graph"
)

// These tests only parse addresses: none is bound or dialled.

func TestResolveAcceptsLoopback(t *testing.T) {
	for address, want := range map[string]string{
		"127.0.0.1:7":          "127.0.0.1:7",
		"127.8.9.10:0":         "127.8.9.10:0",
		"localhost:7":          "127.0.0.1:7",
		"[::1]:7":              "[::1]:7",
		"[::ffff:127.0.0.1]:7": "127.0.0.1:7",
	} {
		if got, err := resolveOwn(t.Context(), address, nil); err != nil || got.String() != want {
			t.Errorf("resolve(%q) = %v, %v; want %s", address, got, err, want)
		}
	}
}

func TestResolveRefusesTheRest(t *testing.T) {
	for address, want := range map[string]string{
		":7":              "secret new",
		"0.0.0.0:7":       "secret new",
		"[::]:7":          "secret new",
		"192.0.2.1:7":     "secret new",
		"[2001:db8::1]:7": "secret new",
		"":                "write HOST:PORT",
		"127.0.0.1":       "write HOST:PORT",
		"127.0.0.1:65536": "write HOST:PORT",
	} {
		if _, err := resolve(t.Context(), address, nil); !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("resolve(%q): error %v, want %q", address, err, want)
		}
	}
}

func TestMembersAreChecked(t *testing.T) {
	for _, c := range []struct {
		ip, meta string
		ok       bool
	}{
		{"127.0.0.1", `{"role":"worker","listen":"127.0.0.1:7","slots":2,"later":true}`, true},
		{"192.0.2.1", `{"role":"worker","listen":"127.0.0.1:7","slots":2}`, false},
		{"127.0.0.1", `{"role":"worker","listen":"192.0.2.1:7","slots":2}`, false},
		{"127.0.0.1", `{"role":"worker","listen":"localhost:7","slots":2}`, false},
		{"127.0.0.1", `{"role":"worker","slots":2}`, false},
		{"127.0.0.1", `{"role":"worker","listen":"127.0.0.1:7","slots":0}`, false},
		{"127.0.0.1", `{"role":"worker","listen":"127.0.0.1:7","slots":1000000}`, false},
		{"127.0.0.1", ``, false},
	} {
		if _, err := memberOf(&memberlist.Node{Addr: net.ParseIP(c.ip), Meta: []byte(c.meta)}, false); (err == nil) != c.ok {
			t.Errorf("member at %s with %s: error %v", c.ip, c.meta, err)
		}
	}
}

func TestPlacement(t *testing.T) {
	for _, c := range []struct {
		cfg         Config
		route, want string // want is the gRPC and gossip addresses bound, and the hosts advertised for them
	}{
		{Config{Role: Coordinator}, "", "127.0.0.1:7460 127.0.0.1:7461 127.0.0.1 127.0.0.1"},
		{Config{Role: Worker}, "192.0.2.1", "192.0.2.1:0 192.0.2.1:0 192.0.2.1 192.0.2.1"},
		{Config{Role: Worker, Options: Options{Gossip: ":7"}}, "192.0.2.1", "192.0.2.1:0 0.0.0.0:7 192.0.2.1 192.0.2.1"},
		{Config{Role: Worker, Options: Options{Advertise: "192.0.2.2", Listen: "192.0.2.1:7"}}, "192.0.2.1", "192.0.2.1:7 0.0.0.0:0 192.0.2.2 192.0.2.2"},
		{Config{Role: Coordinator, Options: Options{Advertise: "192.0.2.2", Listen: "127.0.0.1:7"}}, "", "127.0.0.1:7 0.0.0.0:7461 127.0.0.1 192.0.2.2"},
		{Config{Role: Coordinator, Options: Options{Advertise: "192.0.2.2", Gossip: "127.0.0.1:7"}}, "", "use `gossip` :7"},
		{Config{Role: Coordinator, Options: Options{Advertise: "0.0.0.0"}}, "", "`advertise` needs"},
	} {
		c.cfg.Secret = newSecret(t)
		route, _ := netip.ParseAddr(c.route)
		p, err := place(t.Context(), c.cfg, route)
		if got := fmt.Sprint(p.bind.Listen, p.bind.Gossip, p.public(p.bind.Listen.Addr()), p.public(p.bind.Gossip.Addr()), err); !strings.Contains(got, c.want) {
			t.Errorf("%+v: %s, want %s", c.cfg, got, c.want)
		}
	}
	if _, err := place(t.Context(), Config{Options: Options{Advertise: "192.0.2.2"}}, netip.Addr{}); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("advertising off loopback without a secret gave %v", err)
	}
}

func TestAddressFileObeysTheLoopbackRule(t *testing.T) {
	path := filepath.Join(t.TempDir(), "addresses")
	if _, err := Locate(t.Context(), "@"+path, nil); err == nil || errors.Is(err, graph.ErrInvalid) {
		t.Errorf("a file that may yet appear gave %v", err)
	}
	if err := os.WriteFile(path, []byte(`{"listen":"192.0.2.1:7","gossip":"192.0.2.1:8"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Locate(t.Context(), "@"+path, nil); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("without a secret: %v", err)
	}
	if got, err := Locate(t.Context(), "@"+path, newSecret(t)); fmt.Sprint(got) != "[192.0.2.1:7]" {
		t.Errorf("with a secret: %v, %v", got, err)
	}
}
