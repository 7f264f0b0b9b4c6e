package wire

import (
	"bytes"
	"io"
	"testing"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
)

func BenchmarkInput(b *testing.B) {
	const edges = 2e6
	in := shard.Input{Graph: workload.Graph(workload.Planted(edges), graph.Space{Directed: true, Multi: true, Loops: true}), Blocks: workload.Blocks(edges)}
	write := func(w io.Writer) error {
		parts, err := FromInput(in)
		if err != nil {
			return err
		}
		return parts.Write(w)
	}
	var stored bytes.Buffer
	if err := write(&stored); err != nil {
		b.Fatal(err)
	}
	for name, run := range map[string]func() error{
		"write": func() error { return write(io.Discard) },
		"read":  func() error { _, err := ReadInput(bytes.NewReader(stored.Bytes())); return err },
		"fit": func() error {
			_, err := shard.NewFit(b.Context(), in, shard.Settings{Model: "sbm"}, shard.Testing, 1)
			return err
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(stored.Len()))
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
