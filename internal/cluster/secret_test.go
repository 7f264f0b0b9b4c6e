package cluster

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/graphspace/graphspace/pkg/graph"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSecret(t *testing.T) *Secret {
	t.Helper()
	return must(ParseSecret(NewSecretText()))
}

func TestOnlyWholeSecretsAreTaken(t *testing.T) {
	for _, text := range []string{"", "correct horse battery staple", NewSecretText()[2:], NewSecretText() + "00"} {
		if _, err := ParseSecret(text); !errors.Is(err, graph.ErrInvalid) || (text != "" && strings.Contains(err.Error(), text)) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestOnlyTheSameSecretGetsIn(t *testing.T) {
	t.Parallel()
	text := NewSecretText()
	guarded, _ := startNode(t, Config{Role: Coordinator, Options: Options{Secret: must(ParseSecret(text))}})
	open, _ := startNode(t, Config{Role: Coordinator})
	for _, c := range []struct {
		name   string
		node   *Node
		secret *Secret
		want   bool
	}{
		{"a wrong secret", guarded, newSecret(t), false},
		{"no secret", guarded, nil, false},
		{"a secret where there is none", open, newSecret(t), false},
		{"the same secret", guarded, must(ParseSecret(text + "\n")), true},
	} {
		conn := must(Dial(c.node.Self().Listen.String(), c.secret))
		if err := errors.Join(Probe(t.Context(), conn, ""), conn.Close()); (err == nil) != c.want {
			t.Errorf("a call with %s: error %v", c.name, err)
		}
		joiner, _ := startNode(t, Config{Options: Options{Secret: c.secret}})
		if err := joiner.join(c.node.Self().Gossip); (err == nil) != c.want || (!c.want && c.node.Members(Worker) != nil) {
			t.Errorf("gossip with %s: error %v, members %v", c.name, err, c.node.Members(Worker))
		}
	}
}

func TestServerChecksClientsThatTrustIt(t *testing.T) {
	t.Parallel()
	secret := newSecret(t)
	node, _ := startNode(t, Config{Options: Options{Secret: secret}})
	exported := func(s *Secret) (*x509.CertPool, tls.Certificate) {
		authority, certificate, key, err := s.Export()
		roots := must(x509.NewCertPool(), err)
		roots.AppendCertsFromPEM(authority)
		return roots, must(tls.X509KeyPair(certificate, key))
	}
	roots, own := exported(secret)
	_, foreign := exported(newSecret(t))
	for _, c := range []struct {
		name    string
		leaf    tls.Certificate
		version uint16
		want    bool
	}{
		{"the exported certificate", own, tls.VersionTLS13, true},
		{"TLS 1.2", own, tls.VersionTLS12, false},
		{"another cluster's certificate", foreign, tls.VersionTLS13, false},
		{"no certificate", tls.Certificate{}, tls.VersionTLS13, false},
	} {
		conn := must(grpc.NewClient(node.Self().Listen.String(), grpc.WithNoProxy(), grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{
			RootCAs: roots, ServerName: ServerName, MaxVersion: c.version,
			GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &c.leaf, nil },
		}))))
		if err := errors.Join(Probe(t.Context(), conn, ""), conn.Close()); (err == nil) != c.want {
			t.Errorf("%s: error %v", c.name, err)
		}
	}
}
