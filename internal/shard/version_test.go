package shard

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
)

// pinnedVersion is the Version under which testdata/checksums.txt was written.
const pinnedVersion = 2

// villages has two groups of nodes that lie apart, and are mostly linked among themselves.
func villages(t *testing.T, space graph.Space, temporal bool, weight uint64, density float64) Input {
	const nodes = 30
	in, rng := Input{Blocks: make([]uint32, nodes)}, random.For(1, random.Output, 0)
	for i, name := range []string{"x", "y", "mass"} {
		values := make([]string, nodes)
		for u := range values {
			in.Blocks[u], values[u] = uint32(u%2), fmt.Sprintf("%.3f", 1+rng.Float64()+float64(u%2*(1-min(i, 1))))
		}
		in.Attributes = append(in.Attributes, graph.Attribute{Name: name, Values: values})
	}
	if temporal {
		in.Timeline = &graph.Timeline{Snapshots: 3, Window: 1}
	}
	if !space.Multi {
		weight = 1
	}
	var edges []graph.Edge
	for u := range uint32(nodes * in.Timeline.Len()) {
		for v := u / nodes * nodes; v < (u/nodes+1)*nodes; v++ {
			allowed := u < v || u > v && space.Directed || u == v && space.Loops
			if allowed && (rng.Float64() < density*math.Pow(0.2, float64((u+v)%2)) || u%2 == 0 && v == u+1) {
				edges = append(edges, graph.Edge{From: u, To: v, Weight: 1 + int64(rng.Below(weight))})
			}
		}
	}
	var err error
	if in.Graph, err = graph.New(nodes*in.Timeline.Len(), space, edges); err != nil {
		t.Fatal(err)
	}
	return in
}

// addValues adds all that a job's shards would store, less the last digits. It reports whether there is such a job.
func addValues(t *testing.T, sum io.Writer, in Input, s Settings) bool {
	s.Samples = 3
	s.References = 2
	j, err := fitJob(in, s)
	if errors.Is(err, graph.ErrInvalid) {
		return false
	} else if err != nil {
		t.Fatal(err)
	}
	whole := compute(t, j, j.plan(1, 1)).merged
	fmt.Fprintf(sum, "%.8g %d", whole.Values, whole.Overlaps)
	return true
}

// familyChecksum covers each space that the family allows: light and heavy, listed and bare, and by both methods.
func familyChecksum(t *testing.T, family model.Family) uint32 {
	sum, jobs := crc32.NewIEEE(), 0
	choices := []model.Options{{Terms: "edges"}, {Mass: "mass", Arrival: "mass", Terms: "edges + gwesp(0.25)"}}
	for _, space := range graph.Spaces() {
		for i, in := range []Input{
			villages(t, space, family.Temporal, 2, 0.4), villages(t, space, family.Temporal, 1000, 0.4), villages(t, space, family.Temporal, 1, 0.04),
		} {
			in.Bare = true
			for k, opts := range choices {
				s := Settings{Model: family.Name, Statistics: []string{EDEV, "transitivity"}, Method: []Method{Auto, MonteCarlo}[(i+k)%2]}
				s.Fitting, _ = opts.For(family)
				if (i != 1 || space.Multi) && addValues(t, sum, in, s) {
					jobs++
				}
			}
		}
	}
	if jobs < 3 {
		t.Errorf("only %d jobs could be made of %s; give this test the input that it needs", jobs, family.Name)
	}
	return sum.Sum32()
}

func statisticChecksum(t *testing.T, name string) uint32 {
	sum := crc32.NewIEEE()
	row, _ := measure.Lookup(name)
	s := Settings{Model: "er", Statistics: []string{name}}
	if row.NeedsTime {
		s.Model = "dynamic-sbm"
	}
	for _, space := range []graph.Space{{}, {Directed: true, Multi: true, Loops: true}} {
		if !addValues(t, sum, villages(t, space, row.NeedsTime, 3, 0.15), s) {
			t.Errorf("no job could be made with %s", name)
		}
	}
	return sum.Sum32()
}

// Job directories and workers trust Version to say whether values may be mixed.
func TestVersionChangesWithTheValues(t *testing.T) {
	if runtime.GOARCH != "amd64" || testing.Short() {
		t.Skip("other processors may round otherwise, and there is one thread")
	}
	stored, err := os.ReadFile("testdata/checksums.txt")
	if err != nil || Version != pinnedVersion {
		t.Errorf("write the checksums of version %d (%v)", Version, err)
	}
	pinned := strings.Split(string(stored), "\n")
	check := func(name string, sum uint32) {
		if line := fmt.Sprintf("%s %08x", name, sum); !slices.Contains(pinned, line) {
			t.Errorf("testdata/checksums.txt lacks the line %q", line)
		}
	}
	for _, family := range model.Families() {
		check(family.Name, familyChecksum(t, family))
	}
	for _, name := range StatisticNames() {
		check(name, statisticChecksum(t, name))
	}
	if t.Failed() {
		t.Log("If a sampler, score or statistic has changed, raise Version and Job.UnchangedSince before updating its line. " +
			"A new one raises Protocol. A change to a fit alone needs neither, since a job stores its fit.")
	}
}
