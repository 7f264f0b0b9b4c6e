// Package clustertest lets tests wait for what a node logs, rather than for time to pass.
package clustertest

import (
	"log/slog"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience only turns a test that would hang into one that fails.
const patience = 2 * time.Minute

// Log gathers a node's log. The zero value is ready.
type Log struct {
	mu      sync.Mutex
	text    strings.Builder
	changed chan struct{}
}

// Logger returns a logger that writes to l.
func (l *Log) Logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.changed != nil {
		close(l.changed)
		l.changed = nil
	}
	return l.text.Write(p)
}

func (l *Log) read() (text string, changed <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.changed == nil {
		l.changed = make(chan struct{})
	}
	return l.text.String(), l.changed
}

// String returns the log so far.
func (l *Log) String() string {
	text, _ := l.read()
	return text
}

// Await waits for the nth match of a pattern, counting from 1, and returns it
// with its submatches.
func (l *Log) Await(t *testing.T, pattern string, n int) []string {
	t.Helper()
	re, timeout := regexp.MustCompile(pattern), time.After(patience)
	for {
		text, changed := l.read()
		if matches := re.FindAllStringSubmatch(text, n); len(matches) == n {
			return matches[n-1]
		}
		select {
		case <-changed:
		case <-timeout:
			t.Fatalf("no match %d for %q in the log:\n%s", n, pattern, text)
		}
	}
}
