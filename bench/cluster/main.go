// Command cluster times jobs through the command line, the library and gRPC, measures
// what a coordinator spends on them, and projects from that to large clusters.
// It prints Markdown.
package main

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/pkg/client"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

var ctx = context.Background()

func main() {
	rig.Main(func() {
		// Any cluster of several machines has a secret, and so pays for TLS.
		text := cluster.NewSecretText()
		secret = rig.Must(cluster.ParseSecret(text))
		rig.Check(os.Setenv("GRAPHSPACE_SECRET", text))
		// First, since a process's peak memory is at least its parent's.
		printLargest()
		printRoutes()
		printCosts()
		printProjections()
		printTrials()
	})
}

var secret *cluster.Secret

// head is a coordinator's process, on free ports, with a client.
type head struct {
	*client.Client
	address string // for --join and --coordinator
	stop    func() rig.Usage
}

// startHead returns one whose stop may be deferred as well as called.
func startHead(keepState bool) head {
	dir := rig.Must(os.MkdirTemp(rig.Path(""), "coordinator"))
	args := []string{"coordinator", "--listen 127.0.0.1:0 --gossip 127.0.0.1:0 --address-file", dir + "/addresses"}
	if keepState {
		args = append(args, "--state", dir+"/state")
	}
	stop := rig.Serve(args...)
	h := head{address: "@" + dir + "/addresses"}
	h.Client = rig.Must(client.New(client.Config{Address: h.address, Secret: secret}))
	h.stop = sync.OnceValue(func() rig.Usage {
		defer func() { rig.Check(os.RemoveAll(dir)) }()
		rig.Check(h.Close())
		return stop()
	})
	return h
}

// addWorker starts the only worker's process, on all cores.
func (h head) addWorker() (stop func() rig.Usage) {
	stop = sync.OnceValue(rig.Serve("worker", "--wait 1m --join", h.address))
	h.awaitWorkers(1)
	return stop
}

func (h head) awaitWorkers(want int) {
	for start, ready := time.Now(), 0; ready < want; time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			panic("the workers did not join")
		}
		ready = 0
		for _, w := range rig.Must(h.Workers(ctx)) {
			if w.GetState() == pb.WorkerState_WORKER_STATE_READY {
				ready++
			}
		}
	}
}

func seconds(x float64) string { return rig.Figure(x) + " s" }

func milliseconds(x float64) string { return rig.Figure(1e3 * x) }
