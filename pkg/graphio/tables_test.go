package graphio_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/graphio"
)

func TestTablesOfOtherTools(t *testing.T) {
	for _, c := range []struct {
		file, flags string
		refused     bool   // so that want is what the first advice gives
		want        string // the space, and the nodes, pairs and total weight
		note        string
	}{
		{"od-totals.csv", "", false, "dm 4 12 37", "Left out the column of totals"},
		{"roundoff-matrix.csv", "`any`", false, "u 5 7 7", ""},
		{"lower-triangle.csv", "", false, "um 4 5 8", "one side of the diagonal"},
		{"real-symmetric.csv", "`any`", false, "u 4 4 4", "their sum is 5."},
		{"pandas-unnamed.csv", "", true, "um 7 9 17", ""},
		{"r-write-table.txt", "", false, "u 7 9 9", "not used: column 1"},
		{"nx-dict-comma.csv", "", false, "um 7 9 17", `Not used in the edges' data: "kind"`},
		{"census-od.csv", "`any`", true, "dm 3 6 48", `not used: "bus"`},
		{"census-od.csv", "`simple`", true, "d 3 6 6", ""},
		{"r-1e5.csv", "", false, "u 4 3 3", `"100000" and "1e+05" are different`},
		{"case-ids.csv", "", false, "u 4 3 3", `"BRUNO" and "Bruno" are different`},
		{"incidence.csv", "", false, "u 10 12 12", "Bipartite"},
		{"r-matrix-V.csv", "", false, "um 7 9 17", "by their places"},
		{"r-matrix-dots.csv", "", false, "u 4 4 4", "by their places"},
		{"r-write-table-tab.txt", "", false, "u 7 9 9", ""},
		{"od-missing-origin.csv", "", true, "dm 4 9 31", "matched by name"},
		{"od-letters.csv", "`any`", true, "dm 3 6 66", ""},
		{"weighted-fan-in.edges", "", true, "um 36 36 70", ""},
		{"ragged.adjlist", "", false, "u 7 9 9", "adjacency list"},
		{"nx-tuples.edgelist", "", false, "u 9 12 12", ""},
		{"string.tsv", "`any`", false, "u 4 4 4", `not used: "coexpression", "combined_score"`},
		{"na-weight.csv", "`simple`", false, "u 4 3 3", "Kept 1 row with no weight"},
		{"sipoo.csv", "", false, "u 68 201 201", "Bipartite"},
		{"Safariland.csv", "", false, "um 36 39 1130", "Bipartite"},
	} {
		t.Run(c.file+c.flags, func(t *testing.T) {
			folder := filepath.Join("testdata", "tables")
			if c.file == "sipoo.csv" || c.file == "Safariland.csv" {
				folder = realData
			}
			text, err := os.ReadFile(filepath.Join(folder, c.file))
			if err != nil && folder == realData {
				t.Skip("no real networks here")
			} else if err != nil {
				t.Fatal(err)
			}
			net, refusal := followAdvice(t, string(text), c.flags)
			if net == nil || (refusal != nil) != c.refused {
				t.Fatalf("got the refusal %v", refusal)
			}
			space, _, _ := strings.Cut(sketch(net), " ")
			if got := fmt.Sprintf("%s %d %d %d", space, net.Nodes(), net.Graph.Pairs(), net.Graph.Edges()); got != c.want {
				t.Errorf("got %s, want %s; refusal: %v", got, c.want, refusal)
			}
			if notes := strings.Join(net.Notes, "\n"); !strings.Contains(notes, c.note) {
				t.Errorf("the notes lack %q:\n%s", c.note, notes)
			}
		})
	}
}

// ringMatrix has a 1 from each of its rows to the next column, and none of the names.
func ringMatrix(height, width int) string {
	return lines(height, func(i int) string {
		return strings.Repeat("0,", (i+1)%width) + "1" + strings.Repeat(",0", width-1-(i+1)%width)
	})
}

var readingExamples = []example{
	{name: "further cells", text: "a b\nb c 7\nc d", flags: "`columns` source,target", want: "u | a b c d | ...", note: "Left out the cells after column 2, in 1 row"},
	{name: "further columns", text: "a b 5\nb c 7", flags: "`columns` source,target", want: abc, note: "not used: column 3"},
	{name: "numbers that change nothing", text: "from,to,score\na,b,3\nb,c,1", flags: "`simple`", want: abc},
	{name: "zeros under `simple`", text: "from,to,score\na,b,3\nb,c,1\na,c,0", flags: "`simple`", refusal: `"score"`, advice: "`columns` source,target,weight", want: abc},
	{name: "another key", text: "a b {'count': 3}\nb c {'count': 1}", want: abcWeighted, note: `the key "count"`},
	{name: "tuples among commas", text: "(0, 0),(0, 1)\n(0, 1),(1, 1)", want: "u | (0, 0) (0, 1) (1, 1) | (0, 0)-(0, 1) (0, 1)-(1, 1)"},
	{name: "a row like its header", text: ",0,1\n0,0,1\n1,1,2\n2,2,3", want: "u | 0 1 2 3 | 0-1 1-2 2-3"},
	{name: "twins of any kind", text: "zone1,zone2\na,b\nb,c", refusal: "looks like a header", advice: "`columns` source,target `margins` header", want: abc},
	{name: "no header after all", text: "from,to\nto,a", flags: "`margins` none", want: "u | a from to | a-to from-to"},
	{name: "a header and no rows", text: "0 0 0", flags: "`margins` header", refusal: "no nodes"},
	{name: "unknown margin", text: "a b", flags: "`margins` footer", refusal: `"footer"`},
	{name: "a bad cell in the likeliest", text: "O,D,Tons\n1,2,5\n2,3,x\n3,1,4", refusal: `likeliest reading fails (file:3: weight "x"`},
	{name: "a fault far down", text: path(300, "%d %d") + "7 9 1\n", refusal: "file:301: ... tried on 201 of the rows", advice: "`columns` source,target", want: "u | ..."},

	{name: "neighbours", text: "a: b\nb: c\nc:\nd:", flags: "`format` adjlist", want: "u | a b c d | a-b b-c"},
	{name: "neighbours in a sheet", text: "a,b,c\nb,c,\nc,d,\nd,,", refusal: "its neighbours", advice: "`format` adjlist", want: "u | a b c d | a-b a-c b-c c-d"},
	{name: "the neighbours of a hub", text: "0 1 2 3 4 5 6 7\n1\n2\n3\n4\n5\n6\n7", refusal: "file:1:", advice: "`format` adjlist", want: "u | 0 1 2 3 4 5 6 7 | 0-1 ..."},
	{name: "neighbours on several lines", text: "a 1\nb {}", flags: "`format` adjlist", refusal: "file:2: ... edge's data"},

	{name: "totals first", text: ",Total,a,b,c\nTotal,8,3,4,1\na,3,0,3,0\nb,4,3,0,1\nc,1,0,1,0", want: abcWeighted, note: "row of totals"},
	{name: "totals that are off", text: ",a,b,c,Total\na,0,3,0,3\nb,3,0,1,5\nc,0,1,0,1", refusal: "may hold totals", advice: "`format` matrix `margins` header,labels,totals", want: abcWeighted},
	{name: "a node called All", text: ",All,b\nAll,0,1\nb,1,0", want: "u | All b | All-b"},
	{name: "no totals", text: ",a,b,c\na,0,3,0\nb,3,0,1\nc,0,1,0", flags: "`margins` header,labels,totals", refusal: "adds up"},
	{name: "a misspelt name", text: ",a,bee,c\na,0,3,0\nb,3,0,1\nc,0,1,0", refusal: "same names", advice: "`format` matrix `no-bipartite`", want: abcWeighted},
	{name: "numbers above names", text: ",1,2,3\na,0,3,0\nb,3,0,1\nc,0,1,0", refusal: "file:", advice: "`format` matrix `no-bipartite`", want: abcWeighted},
	{name: "names with a prefix", text: ",to_a,to_b,to_c\na,9,1,0\nb,0,8,2\nc,0,3,7", refusal: "same names", advice: "`format` matrix `no-bipartite`", want: "dml | a b c | ..."},
	{name: "two sides of one size", text: ",x,y,z\na,1,1,0\nb,0,1,0\nc,0,0,1", refusal: "same names", advice: "`format` matrix `bipartite`", want: "u | a b c x' y' z' | ..."},
	{name: "a list of two sides", text: "user,item,weight\nann,5,3\nbo,7,1", flags: "`bipartite`", want: "um | 5' 7' ann bo | 5-ann:3 7-bo"},
	{name: "a zone with no row", text: ",a,b,c\na,0,1,2\nc,1,3,0", want: "dm | a b c | a>b a>c:2 c>a c>b:3", note: "matched by name"},
	{name: "R's dist", text: ",a,b\nb,3,\nc,0,1", refusal: "same names", advice: "`format` matrix", want: abcWeighted},
	{name: "a cell not observed", text: ",a,b,c\na,0,1,NA\nb,1,0,1\nc,NA,1,0", flags: "`simple`", refusal: `file:2: the cell "NA"`},
	{name: "a cell lost between blanks", text: "a b c\na 0 1 1\nb 1 0\nc 1 1 0", refusal: "file:3:"},
	{name: "rounding in single precision", text: ",a,b,c\na,0,0.3,0\nb,0.30000001,0,2\nc,0,2.0000000000000004,0", flags: "`any`", want: abc, note: "sum is 2.3"},
	{name: "thousands", text: "from;to;n\na;b;950\nb;c;52.000", refusal: `file:3: weight "52.000" ... thousands`},
	{name: "three decimals", text: "a b 3.000\nb c 1.000", want: abcWeighted},
	{name: "a footnote", text: ",a,b,c\na,0,3,2\nb,3,0,1\nc,2,1,0\nSource: census,,,", refusal: "file:5: ... remark"},
	{name: "a bad cell beside two sides", text: ",w,x,y,z\na,1,0,0,1\nb,0,yes,1,0\nc,0,0,1,0", refusal: `file:3: weight "yes"`},
	{name: "names in the last column", text: "a,b,c,id\n0,3,0,a\n3,0,1,b\n0,1,0,c", refusal: "in its first column"},
	{name: "a title above a triangle", text: "Visits,,,\n,a,b,c\na,,,\nb,3,,\nc,0,1,", want: abcWeighted},
	{name: "other look-alikes", text: "Ann.,b\nb,\uff21nn", want: "u | ...", note: "are different nodes"},
	{name: "a tree by its children", text: lines(60, func(i int) string { return fmt.Sprint(i+1, i/2, 1+i%3) }), want: "um | 0 1 2 3 ..."},
	{name: "unsorted numbers and no corner", text: "30 7 12\n30 0 3 0\n7 3 0 1\n12 0 1 0", want: "um | 7 12 30 | 7-12 7-30:3"},
	{name: "unsorted numbers above", text: "3,1,2,5,4\n" + ringMatrix(5, 5), want: "d | 1 2 3 4 5 | 1>2 2>5 3>1 4>3 5>4"},
	{name: "a first row that rises by chance", text: "0 3 7 9\n3 0 3 7\n7 3 0 0\n9 7 0 0", want: "um | 1 2 3 4 | 1-2:3 1-3:7 1-4:9 2-3:3 2-4:7"},
	{name: "names in another case and order", text: ",A,B.X,C\nc,0,1,0\nb x,3,0,1\na,0,3,0", want: "um | a b x c | a-b x:3 b x-c", note: "differ in case"},
	{name: "totals with no name", text: ",a,b,c,\na,0,3,0,3\nb,3,0,1,4\nc,0,1,0,1\n,3,4,1,8", want: abcWeighted, note: "row of totals"},
	{name: "a row with no name", text: ",a,b,c\na,0,3,0\nb,3,0,1\n,0,1,0", refusal: "file:4: ... empty"},
	{name: "totals in a list", text: "from,to,n\na,b,3\na,c,2\na,Total,5\nb,c,1\nb,Total,1", refusal: `"Total" add up the others`, advice: "`margins` header", want: "um | Total a b c | ..."},
	{name: "totals in a German list", text: "Summe a 5\nSumme b 4\nSumme c 9\nb a 3\nd a 2\nd b 1\ne b 3\nd c 4\ne c 5", refusal: `"Summe" add up`, advice: "`margins` none", want: "um | ..."},
	{name: "a list with a node called Total", text: "from,to,n\na,b,3\na,c,2\na,Total,9\nb,c,1", want: "um | Total a b c | ..."},
	{name: "a pivot table", text: ",n,n,n\ntarget,a,b,c\nsource,,,\na,0,3,0\nb,3,0,1\nc,0,1,0", want: abcWeighted, note: "name the values"},
	{name: "commas in an edge's data", text: "a|b|{'weight': 3, 'k': 'x, y'}\nb|c|{'weight': 1, 'k': 'x'}", want: abcWeighted},
	{name: "a large matrix", text: ringMatrix(300, 300), want: "d | 1 2 3 ..."},
	{name: "a large one cut short", text: ringMatrix(250, 300), refusal: "250 rows and 300 columns ... 550 nodes and 250 edges", advice: "`format` matrix `bipartite`", want: "u | L1 ..."},
}

func TestReadings(t *testing.T) { runExamples(t, readingExamples) }

func TestFirstAdviceIsTheLikeliest(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"small tree", "1 0 3\n2 0 5\n3 1 4\n4 0 5\n5 3 2\n6 1 7", "7 6 26"},
		{"first row that counts", "0,1,2,3\n1,0,4,0\n2,4,0,1\n3,0,1,0", "4 5 11"},
		{"first edge of a sorted list", "0,1,2\n0,3,1\n1,2,1\n1,3,3\n2,3,4", "4 5 11"},
		{"first edge of a path", path(20, "%d,%d,2"), "21 20 40"},
		{"header of an unsorted list", "0,1,2\n0,7,3\n0,4,4\n1,4,2\n1,7,1", "4 4 10"},
		{"corner 0", "0,3,1,2,5,4\n3,0,2,0,0,0\n1,2,0,1,0,0\n2,0,1,0,4,0\n5,0,0,4,0,1\n4,0,0,0,1,0", "5 4 8"},
		{"two sites", "species,site_A,site_B\nant,2,0\nbee,4,4\nfly,2,4", "5 5 16"},
		{"named ends of numbers", "id,node1,node2\nab,1,2\ncd,2,3\nef,3,1", "3 3 3"},
		{"dense counts", "plant,Apis,Bombus,Osmia\nivy,1,6,4\nrue,6,5,2\nyew,6,1,1\nfig,2,1,1", "7 12 36"},
		{"dense counts of numbered rows", ",E1,E2,E3,E4\n1,6,1,2,5\n2,2,6,3,1", "6 8 26"},
		{"rounded totals", ",a,b,c,Insgesamt\na,0,13,20,34\nb,13,0,11,24\nc,20,11,0,30", "3 3 44"},
		{"node called Total", ",a,b,Total\na,0,9,1\nb,9,0,2\nTotal,1,2,0", "3 3 12"},
	} {
		t.Run(c.name, func(t *testing.T) {
			net, refusal := followAdvice(t, c.text, "")
			if net == nil {
				t.Fatal(refusal)
			}
			if got := fmt.Sprint(net.Nodes(), net.Graph.Pairs(), net.Graph.Edges()); got != c.want {
				t.Errorf("got %s, want %s; refusal: %v", got, c.want, refusal)
			}
		})
	}
}

func TestAdviceFromAPipeCountsAllRows(t *testing.T) {
	text := "from,to,score\n" + path(5000, "%d,%d,2")
	_, err := graphio.Read(struct{ io.Reader }{strings.NewReader(text)}, "pipe", graphio.Options{})
	wantRefusal(t, err, "`columns` source,target,weight gives 5001 nodes and 5000 edges of total weight 10000, undirected")
}

// FuzzAdvice checks that whatever a refusal advises works, and gives what it says.
func FuzzAdvice(f *testing.F) {
	for _, e := range slices.Concat(dialectExamples, weightExamples, matrixExamples, readingExamples) {
		if len(e.text) < 1000 {
			f.Add(e.text, uint8(len(e.name)))
		}
	}
	flags := []string{"", "`any`", "`simple`", "`bipartite`", "`format` matrix", "`margins` header", "`margins` labels,diagonal", "`margins` header,labels,totals", "`window` 10"}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		if strings.Count(text, "\n") < 200 && !largeNumber.MatchString(text) {
			_, _ = followAdvice(t, text, flags[int(choice)%len(flags)])
		}
	})
}
