package coordinator_test

import (
	"testing"

	"github.com/graphspace/graphspace/pkg/gof"
)

func TestOnlyALongJobIsCutForALargeCluster(t *testing.T) {
	for _, c := range []struct{ edges, least, most int }{{200, 8, 100}, {20_000, 250, 1000}} {
		request, err := gof.NewRequest(randomNetwork(t, c.edges/10, c.edges, multigraph), gof.Options{Model: "configuration"})
		check(t, err)
		experiment, err := request.Prepare()
		check(t, err)
		if got := len(experiment.Job.ForCluster(1000, 8000)); got < c.least || got > c.most {
			t.Errorf("%d edges are cut into %d shards", c.edges, got)
		}
	}
}
