// Package cluster reads the secret that a cluster's processes and clients share.
package cluster

import "github.com/graphspace/graphspace/internal/cluster"

// Secret holds the keys that a cluster's secret yields. A nil *Secret means
// that there is none, and keeps a process to loopback.
type Secret = cluster.Secret

// ParseSecret reads the text of a secret file. Its errors never quote the text.
func ParseSecret(text string) (*Secret, error) { return cluster.ParseSecret(text) }
