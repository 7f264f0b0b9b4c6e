package dynamic_test

import (
	"os"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

// dataDir holds public networks that may not be redistributed.
const dataDir = "../../../../shared/data/"

func TestBlocksFollowTheClassesOfASchool(t *testing.T) {
	table, err := os.ReadFile(dataDir + "metadata_primaryschool.txt")
	if err != nil || testing.Short() {
		t.Skip("the published networks are not here, or the run is short")
	}
	classOf := make(map[string]string)
	for line := range strings.Lines(string(table)) {
		classOf[strings.Fields(line)[0]] = strings.Fields(line)[1]
	}
	net, err := graphio.ReadFile(dataDir+"primaryschool.csv", graphio.Options{Columns: []string{"time", "source", "target", "-", "-"}, Window: 3600})
	if err != nil {
		t.Fatal(err)
	}
	p, err := gof.Blocks(t.Context(), net, gof.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, lesson := range []int{0, 1, 2, 6, 7, 24, 25, 26, 30, 31} {
		var blocks []uint32
		var classes []string
		for _, a := range p.Assignments {
			if class := classOf[a.Node]; a.Blocks[lesson] >= 0 && !strings.HasPrefix(class, "T") {
				blocks, classes = append(blocks, uint32(a.Blocks[lesson])), append(classes, class)
			}
		}
		if nmi := planted.NMI(blocks, graph.Classes(classes)); nmi < 0.8 {
			t.Errorf("hour %d: NMI %.2f", lesson, nmi)
		}
	}
}
