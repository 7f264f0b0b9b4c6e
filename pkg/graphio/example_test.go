package graphio_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/graphspace/graphspace/pkg/graphio"
)

func ExampleRead() {
	net, err := graphio.Read(strings.NewReader("trips,origin,destination\n3,Lyon,Nice\n1,Nice,Lyon\n"), "trips.csv", graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Join(net.Notes, "\n"))
	if err := graphio.Write(os.Stdout, net, "edgelist"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Read an edge list: source in "origin", target in "destination", weight in "trips"; `columns` changes that.
	// Taken as directed, since weights differ between the two ways; `undirected` changes that.
	// A multigraph, since weights count parallel edges; `simple` ignores them.
	// Loops are not allowed, since there are none; `loops` changes that.
	// # graphspace: directed multigraph without loops
	// # nodes: "Lyon" "Nice"
	// Lyon	Nice	3
	// Nice	Lyon	1
}
