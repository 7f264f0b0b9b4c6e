package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Addresses is where a node can be reached. Its JSON is an address file.
type Addresses struct {
	Listen netip.AddrPort `json:"listen"`
	Gossip netip.AddrPort `json:"gossip"`
}

// resolve turns HOST:PORT into IP addresses, least first, so that all processes
// agree on what "localhost" means. Everything is bound and dialled by what it
// returns: given a name, memberlist would listen on every interface. An error
// matches graph.ErrInvalid unless trying again may help.
func resolve(ctx context.Context, address string, secret *Secret) ([]netip.AddrPort, error) {
	host, portText, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil {
		return nil, graph.Invalidf("%q is not an address; write HOST:PORT, such as %s", address, DefaultListen)
	}
	ips := []netip.Addr{netip.IPv4Unspecified()}
	if host != "" {
		if ips, err = net.DefaultResolver.LookupNetIP(ctx, "ip", host); err != nil {
			return nil, fmt.Errorf("cannot resolve %q: %w", address, err)
		}
	}
	resolved := make([]netip.AddrPort, len(ips))
	for i, ip := range ips {
		if secret == nil && !ip.IsLoopback() {
			return nil, graph.Invalidf("%q is not a loopback address, and without a secret a cluster keeps to one machine; "+
				"make one with `graphspace secret new -o FILE`, and give every command --secret-file FILE", address)
		}
		resolved[i] = netip.AddrPortFrom(ip.Unmap(), uint16(port))
	}
	slices.SortFunc(resolved, netip.AddrPort.Compare)
	return resolved, nil
}

// resolveOwn resolves an address of this node, which must work at once.
func resolveOwn(ctx context.Context, address string, secret *Secret) (netip.AddrPort, error) {
	resolved, err := resolve(ctx, address, secret)
	if err != nil {
		return netip.AddrPort{}, graph.Invalidf("%w", err)
	}
	return resolved[0], nil
}

// locate resolves another node's HOST:PORT, or @FILE for an address file. The
// caller repeats it at every try, since the node may have moved.
func locate(ctx context.Context, target string, secret *Secret, pick func(Addresses) netip.AddrPort) ([]netip.AddrPort, error) {
	if path, ok := strings.CutPrefix(target, "@"); ok {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var published Addresses
		if err := json.Unmarshal(text, &published); err != nil || !pick(published).IsValid() {
			return nil, fmt.Errorf("%s is not what `graphspace coordinator --address-file` writes", path)
		}
		target = pick(published).String()
	}
	resolved, err := resolve(ctx, target, secret)
	if err == nil && resolved[0].Port() == 0 {
		return nil, graph.Invalidf("cannot reach port 0; give the address that the node logged at its start")
	}
	return resolved, err
}

// routeTo returns the local address that leads to a peer. It sends nothing.
func routeTo(peer netip.AddrPort) (netip.Addr, error) {
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(peer))
	if err != nil {
		return netip.Addr{}, err
	}
	return conn.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap(), conn.Close()
}

// machineAddresses lists the addresses at which other machines may reach this
// one, in the order of its interfaces, and of IPv6 only if it has no others.
func machineAddresses() []netip.Addr {
	var v4, v6 []netip.Addr
	interfaces, _ := net.Interfaces() // none, if they cannot be listed
	for _, link := range interfaces {
		addresses, _ := link.Addrs()
		for _, address := range addresses {
			prefix, _ := netip.ParsePrefix(address.String())
			switch ip := prefix.Addr(); {
			case link.Flags&net.FlagUp == 0 || !ip.IsGlobalUnicast():
			case ip.Is4():
				v4 = append(v4, ip)
			default:
				v6 = append(v6, ip)
			}
		}
	}
	if v4 == nil {
		return v6
	}
	return v4
}

// placement is what a node binds, and the host that it tells others of.
type placement struct {
	bind      Addresses
	host      netip.Addr
	overrides bool // host stands even for a specific address, as behind NAT
}

// place chooses a node's addresses. route leads to its seed, if it has one.
func place(ctx context.Context, cfg Config, route netip.Addr) (p placement, err error) {
	p.host = route
	usual := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	if route.IsValid() {
		usual = route
	}
	if cfg.Advertise != "" {
		stated, err := resolveOwn(ctx, net.JoinHostPort(cfg.Advertise, "0"), cfg.Secret)
		if err != nil {
			return p, fmt.Errorf("`advertise`: %w", err)
		}
		p.host, p.overrides, usual = stated.Addr(), true, stated.Addr()
		switch {
		case usual.IsUnspecified():
			return p, graph.Invalidf("`advertise` needs the host at which others reach this one, not %v", usual)
		case !usual.IsLoopback():
			usual = netip.IPv4Unspecified()
		case cfg.Advertise != usual.String():
			// Debian gives a machine's own name a loopback address.
			cfg.Log.Warn("--advertise names a loopback address, which other machines cannot reach", "host", cfg.Advertise, "address", usual)
		}
	}
	choose := func(address, coordinators string) (netip.AddrPort, error) {
		switch {
		case address != "":
			return resolveOwn(ctx, address, cfg.Secret)
		case cfg.Role == Coordinator:
			return netip.AddrPortFrom(usual, netip.MustParseAddrPort(coordinators).Port()), nil
		}
		return netip.AddrPortFrom(usual, 0), nil
	}
	if p.bind.Listen, err = choose(cfg.Listen, DefaultListen); err != nil {
		return p, err
	}
	if p.bind.Gossip, err = choose(cfg.Gossip, DefaultGossip); err != nil {
		return p, err
	}
	if p.overrides && p.bind.Gossip.Addr().IsLoopback() && !p.host.IsLoopback() {
		return p, graph.Invalidf("nothing at %v can reach `gossip` %s; use `gossip` :%d", p.host, cfg.Gossip, p.bind.Gossip.Port())
	}
	if !p.host.IsValid() && (p.bind.Listen.Addr().IsUnspecified() || p.bind.Gossip.Addr().IsUnspecified()) {
		candidates := machineAddresses()
		p.host = append(candidates, usual)[0]
		if len(candidates) > 1 {
			cfg.Log.Warn("this machine has several addresses; if others cannot reach the first, choose with --advertise", "addresses", candidates)
		}
	}
	return p, nil
}

// public returns the address that others use for one that this node has bound.
func (p placement) public(bound netip.Addr) netip.Addr {
	if bound.IsUnspecified() || (p.overrides && !bound.IsLoopback()) {
		return p.host
	}
	return bound
}
