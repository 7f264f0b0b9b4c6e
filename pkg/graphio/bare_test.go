package graphio

import (
	"strings"
	"testing"
)

func TestAnInputIsBareUnlessItStatesItsNodes(t *testing.T) {
	for _, c := range []struct {
		name, text string
		bare       bool
	}{
		{"list.txt", "1 2\n2 3\n", true},
		{"header.txt", "# graphspace: undirected simple graph without loops\n# nodes: 1..3\n1 2\n2 3\n", false},
		{"out.sizes", "% sym unweighted\n% 2 3 3\n1 2\n2 3\n", false},
		{"out.plain", "% sym unweighted\n1 2\n2 3\n", true},
		{"matrix.csv", ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", false},
		{"matrix.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n", false},
		{"pajek.net", "*Vertices 3\n*Edges\n1 2\n2 3\n", false},
		{"linked.gml", "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]", true},
		{"isolated.gml", "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ] ]", false},
	} {
		net, err := Read(strings.NewReader(c.text), c.name, Options{Directed: No})
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if net.Bare != c.bare {
			t.Errorf("%s: bare is %t", c.name, net.Bare)
		}
	}
}
