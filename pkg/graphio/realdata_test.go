package graphio_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/graphio"
)

// The files are not ours to distribute, so this test runs only where they are.
const realData = "../../../shared/data"

func TestRealNetworks(t *testing.T) {
	if _, err := os.Stat(realData); err != nil {
		t.Skip("no real networks here")
	}
	for _, c := range []struct {
		file, table, flags string
		advice             string // the file is refused without it
		space              string
		nodes, pairs       int
		edges              int64
	}{
		{"airlines.graphml", "", "", "", "u", 235, 1297, 1297},
		{"airlines.graphml", "", "`multi`", "", "um", 235, 1297, 2101},
		{"asoiaf-book1-edges.csv", "asoiaf-book1-nodes.csv", "", "", "um", 187, 684, 7366},
		{"austria.csv", "", "", "", "dm", 9, 72, 89575},
		{"CA-GrQc.txt", "", "", "", "ul", 5242, 14496, 14496},
		{"CA-GrQc.txt", "", "`directed`", "", "dl", 5242, 28980, 28980},
		{"celegansneural.gml", "", "`loops`", "", "dml", 297, 2345, 8819},
		{"class555_matrix.csv", "", "", "", "d", 24, 77, 77},
		{"CollegeMsg.txt", "", "", "`columns` source,target,time", "dm", 1899, 20296, 59835},
		{"CollegeMsg.txt", "", "`window` 1w", "", "dm", 28 * 1899, 26628, 59835},
		{"consensusSC_125_wei.npy", "", "", "`simple`", "u", 219, 2634, 2634},
		{"dolphins.gml", "", "", "", "u", 62, 159, 159},
		{"email-Eu-core.txt", "email-Eu-core-department-labels.txt", "`multi`", "", "dml", 1005, 25571, 25571},
		{"faux_mesa_high_edges.csv", "faux_mesa_high_nodes.csv", "", "", "u", 205, 203, 203},
		{"flomarriage_edges.csv", "flomarriage_nodes.csv", "", "", "u", 16, 20, 20},
		{"football.gml", "", "", "", "u", 115, 613, 613},
		{"karate.gml", "", "", "", "u", 34, 78, 78},
		{"lesmis.gml", "", "", "", "um", 77, 254, 820},
		{"LesMiserables.gexf", "", "", "", "dm", 77, 254, 820},
		{"netscience.gml", "", "", "`simple`", "u", 1589, 2742, 2742},
		{"netscience.gml", "", "`any`", "", "u", 1589, 2742, 2742},
		{"NY_commuting_flows_2011.csv", "NY_counties_2011_nodes.csv", "", "", "dml", 62, 1954, 8831941},
		{"NY_commuting_flows_2011.csv", "NY_counties_2011.geojson", "", "", "dml", 62, 1954, 8831941},
		{"out.moreno_crime_crime", "", "", "", "u", 1380, 1476, 1476},
		{"out.moreno_highschool_highschool", "", "", "", "dm", 70, 366, 506},
		{"out.moreno_vdb_vdb", "", "", "`simple`", "d", 32, 710, 710},
		{"out.moreno_vdb_vdb", "", "`any`", "", "dm", 32, 710, 3062},
		{"out.moreno_vdb_vdb", "", "`window` 3w", "`simple`", "d", 9 * 32, 3062, 3062},
		{"polbooks.gml", "", "", "", "u", 105, 441, 441},
		{"primaryschool.csv", "metadata_primaryschool.txt", "", "`columns` time,source,target", "um", 242, 8317, 125773},
		{"primaryschool.csv", "metadata_primaryschool.txt", "`window` 1h", "", "um", 33 * 242, 26603, 125773},
		{"quakers-network.graphml", "", "", "", "u", 96, 162, 162},
		{"samplike_edges.csv", "samplike_nodes.csv", "", "", "d", 18, 88, 88},
		{"soc-dolphins.mtx", "", "", "", "u", 62, 159, 159},
		{"TinaSet.net", "", "", "", "d", 11, 41, 41},
		{"USAir97.net", "", "", "`simple`", "u", 332, 2126, 2126},
	} {
		t.Run(c.file+c.flags, func(t *testing.T) {
			file, opts := filepath.Join(realData, c.file), options(c.flags+" "+c.advice)
			if c.advice != "" {
				_, err := graphio.ReadFile(file, options(c.flags))
				wantRefusal(t, err, c.advice)
			}
			if c.table != "" {
				opts.Nodes = filepath.Join(realData, c.table)
			}
			net, err := graphio.ReadFile(file, opts)
			if err != nil {
				t.Fatal(err)
			}
			g := net.Graph
			if space, _, _ := strings.Cut(sketch(net), " "); space != c.space || g.Nodes() != c.nodes || g.Pairs() != c.pairs || g.Edges() != c.edges {
				t.Errorf("got %s with %d nodes, %d pairs and %d edges, want %+v", space, g.Nodes(), g.Pairs(), g.Edges(), c)
			}
		})
	}
}
