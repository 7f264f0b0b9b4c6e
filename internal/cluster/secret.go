package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"strings"
	"time"

	"github.com/graphspace/graphspace/pkg/graph"
)

// ServerName is the name in every node's certificate. Holding the secret is
// what makes a node trusted, whatever its address.
const ServerName = "graphspace"

const secretSize = 32

// Secret holds the keys that a cluster's secret yields. A nil *Secret means
// that there is none, and keeps a process to loopback.
type Secret struct {
	gossipKey []byte
	authority *x509.Certificate
	signer    *ecdsa.PrivateKey
}

// NewSecretText returns the text of a fresh secret.
func NewSecretText() string {
	raw := make([]byte, secretSize)
	_, _ = rand.Read(raw) // never fails
	return hex.EncodeToString(raw)
}

// ParseSecret reads what NewSecretText wrote. Its errors never quote the text.
func ParseSecret(text string) (*Secret, error) {
	raw, err := hex.DecodeString(strings.TrimSpace(text))
	if err != nil || len(raw) != secretSize {
		return nil, graph.Invalidf("a secret is %d hexadecimal digits; make one with `graphspace secret new`", 2*secretSize)
	}
	s := new(Secret)
	if s.gossipKey, err = hkdf.Key(sha256.New, raw, nil, "graphspace gossip", 32); err != nil {
		return nil, err
	}
	// One string of bytes in four billion is not a P-256 key.
	for try := 0; s.signer == nil; try++ {
		scalar, err := hkdf.Key(sha256.New, raw, nil, fmt.Sprint("graphspace authority ", try), 32)
		if err != nil {
			return nil, err
		}
		s.signer, _ = ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar)
	}
	// Each process's copy has another signature, but the same name and key.
	authority := certificateTemplate("graphspace authority")
	authority.IsCA, authority.MaxPathLenZero, authority.KeyUsage = true, true, x509.KeyUsageCertSign
	der, err := x509.CreateCertificate(rand.Reader, authority, authority, s.signer.Public(), s.signer)
	if err != nil {
		return nil, err
	}
	s.authority, err = x509.ParseCertificate(der)
	return s, err
}

// certificateTemplate is valid for as long as the secret is, so that no clock can be wrong.
func certificateTemplate(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		NotBefore:             time.Unix(0, 0),
		NotAfter:              time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		BasicConstraintsValid: true,
	}
}

// issue signs a fresh key for one side of a connection.
func (s *Secret) issue(side x509.ExtKeyUsage) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf := certificateTemplate(ServerName)
	leaf.DNSNames, leaf.ExtKeyUsage = []string{ServerName}, []x509.ExtKeyUsage{side}
	der, err := x509.CreateCertificate(rand.Reader, leaf, s.authority, key.Public(), s.signer)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}

func (s *Secret) tlsConfig(side x509.ExtKeyUsage) (*tls.Config, error) {
	leaf, err := s.issue(side)
	roots := x509.NewCertPool()
	roots.AddCert(s.authority)
	return &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{leaf},
		ServerName: ServerName, RootCAs: roots,
		ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: roots,
	}, err
}

// Export returns, as PEM, what a client in another language needs. With them it
// can call the API, but can neither gossip nor pose as a server.
func (s *Secret) Export() (authority, certificate, key []byte, err error) {
	leaf, err := s.issue(x509.ExtKeyUsageClientAuth)
	if err != nil {
		return nil, nil, nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(leaf.PrivateKey)
	encode := func(kind string, data []byte) []byte { return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}) }
	return encode("CERTIFICATE", s.authority.Raw), encode("CERTIFICATE", leaf.Certificate[0]), encode("PRIVATE KEY", der), err
}
