package cluster

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Resolve turns HOST:PORT into one IP address, and refuses any but a loopback
// one. Everything is bound and dialled by what it returns: given a name, even
// "localhost", memberlist would listen on every interface.
func Resolve(ctx context.Context, address string) (netip.AddrPort, error) {
	host, portText, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil {
		return netip.AddrPort{}, graph.Invalidf("%q is not an address; write HOST:PORT, such as %s", address, DefaultListen)
	}
	ips := []netip.Addr{netip.IPv4Unspecified()}
	if host != "" {
		if ips, err = net.DefaultResolver.LookupNetIP(ctx, "ip", host); err != nil {
			return netip.AddrPort{}, graph.Invalidf("cannot resolve %q: %w", address, err)
		}
	}
	ip, ok := chooseLoopback(ips)
	if !ok {
		return netip.AddrPort{}, graph.Invalidf("%q is not a loopback address; a cluster has no authentication "+
			"or encryption, so it keeps to one machine: use 127.0.0.1:%d", address, port)
	}
	return netip.AddrPortFrom(ip, uint16(port)), nil
}

// chooseLoopback requires every address to be a loopback one. It picks the
// least, so that all processes agree on what "localhost" means.
func chooseLoopback(ips []netip.Addr) (chosen netip.Addr, ok bool) {
	if len(ips) == 0 || slices.ContainsFunc(ips, func(ip netip.Addr) bool { return !ip.IsLoopback() }) {
		return netip.Addr{}, false
	}
	return slices.MinFunc(ips, func(a, b netip.Addr) int { return a.Unmap().Compare(b.Unmap()) }).Unmap(), true
}
