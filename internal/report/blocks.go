package report

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/pkg/gof"
)

// The text lists so many blocks, and so many characters of each one's nodes.
const (
	listedBlocks = 100
	listedText   = 80
)

// Partition writes the scores of some blocks, and who is in them.
func Partition(w io.Writer, found *gof.Partition) error {
	var p page
	p.facts(graphFact("Graph", found.Graph), modelFact(gof.ModelSummary{Name: found.Model}))
	if blocks := count(found.BlockCount, "block"); found.Method == "" {
		p.line("Blocks  %s, as given", blocks)
	} else {
		p.line("Blocks  %s, found by %s with seed %d", blocks, found.Method, found.Seed)
		p.line("Test    uses %s, which it infers and draws itself; these were fitted to the edges, so do not give them to it", count(found.TestedBlockCount, "block"))
	}
	var rows [][]string
	if !math.IsNaN(found.DescriptionLength) {
		rows = append(rows, []string{"description length", number(found.DescriptionLength, 10) + " nats"})
	}
	for _, score := range found.Scores {
		rows = append(rows, []string{score.Name, number(score.Value, 8)})
	}
	p.table(rows)
	if found.Graph.Snapshots > 0 {
		p.sizesOverTime(found)
	} else {
		p.members(found)
	}
	p.line("\n-o FILE or --json gives every node's block.")
	return p.flush(w)
}

func (p *page) members(found *gof.Partition) {
	members := make([][]string, found.BlockCount)
	for _, a := range found.Assignments {
		members[a.Blocks[0]] = append(members[a.Blocks[0]], a.Node)
	}
	rows := [][]string{{"block", "nodes", ""}}
	for r, nodes := range members[:min(len(members), listedBlocks)] {
		var listed []string
		for length := 0; len(listed) < len(nodes) && length < listedText; length += len(listed[len(listed)-1]) + 2 {
			listed = append(listed, plain(nodes[len(listed)]))
		}
		if len(listed) < len(nodes) {
			listed = append(listed, "…")
		}
		rows = append(rows, []string{strconv.Itoa(r), grouped(len(nodes)), strings.Join(listed, ", ")})
	}
	if len(members) > listedBlocks {
		rows = append(rows, []string{"…", "", ""})
	}
	p.table(rows)
}

func (p *page) sizesOverTime(found *gof.Partition) {
	rows := [][]string{{"snapshot", "absent"}}
	for r := range found.BlockCount {
		rows[0] = append(rows[0], "in "+strconv.Itoa(r))
	}
	for t := range found.Graph.Snapshots {
		sizes, row := make([]int64, found.BlockCount+1), []string{strconv.Itoa(t)}
		for _, a := range found.Assignments {
			sizes[a.Blocks[t]+1]++
		}
		for _, size := range sizes {
			row = append(row, grouped(size))
		}
		rows = append(rows, row)
	}
	p.table(rows)
}

// Assignments writes each node's block as CSV, with a column for each snapshot
// that is empty where the node is absent. The file can be read back as a table
// of blocks.
func Assignments(w io.Writer, found *gof.Partition) error {
	rows := [][]string{{"id", "block"}}
	if found.Graph.Snapshots > 0 {
		rows[0] = rows[0][:1]
	}
	for t := range found.Graph.Snapshots {
		rows[0] = append(rows[0], "block_"+strconv.Itoa(t))
	}
	for _, a := range found.Assignments {
		row := slices.Grow([]string{cell(a.Node)}, len(a.Blocks))
		if strings.IndexAny(a.Node, "#%") == 0 || strings.HasPrefix(a.Node, "// ") || strings.EqualFold(a.Node, "id") {
			row[0] = "'" + a.Node // or it would read as a comment, or a header
		}
		for _, block := range a.Blocks {
			row = append(row, strings.TrimPrefix(strconv.Itoa(block), "-1"))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}
