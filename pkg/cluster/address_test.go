package cluster

import (
	"errors"
	"net"
	"net/netip"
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
		if got, err := Resolve(t.Context(), address); err != nil || got.String() != want {
			t.Errorf("Resolve(%q) = %v, %v; want %s", address, got, err, want)
		}
	}
}

func TestResolveRefusesTheRest(t *testing.T) {
	for address, want := range map[string]string{
		":7":              "not a loopback address",
		"0.0.0.0:7":       "not a loopback address",
		"[::]:7":          "not a loopback address",
		"192.0.2.1:7":     "not a loopback address",
		"[2001:db8::1]:7": "not a loopback address",
		"":                "write HOST:PORT",
		"127.0.0.1":       "write HOST:PORT",
		"127.0.0.1:65536": "write HOST:PORT",
	} {
		if _, err := Resolve(t.Context(), address); !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("Resolve(%q): error %v, want %q", address, err, want)
		}
	}
	if _, ok := chooseLoopback([]netip.Addr{netip.IPv6Loopback(), netip.MustParseAddr("192.0.2.1")}); ok {
		t.Error("a name with one address off loopback was accepted")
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
		if _, err := memberOf(&memberlist.Node{Addr: net.ParseIP(c.ip), Meta: []byte(c.meta)}); (err == nil) != c.ok {
			t.Errorf("member at %s with %s: error %v", c.ip, c.meta, err)
		}
	}
}
