package ensemble

import (
	"fmt"
	"hash/crc32"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Correctable is an estimate that says how to test it against the graph to which it
// was fitted. A fit pulls a model towards its graph, and its plain samples would flatter it.
type Correctable interface {
	// Correction takes the model that Build returned. If the regressed parameters were
	// edited after the fit, it must keep to them, and its scores will not be used.
	Correction(f Frame, m Model, edited bool) Correction
	// Regressed returns the parameters that its scores are for.
	Regressed() []float64
}

// Correction is how a test allows for a fit. The zero value allows for nothing.
type Correction struct {
	// At most one of Law and Walk is set. It then draws the test's samples in the model's
	// place, given more of the graph or at parameters drawn from their posterior. Distances
	// are still those to the model. A Walk starts from the graph.
	Law  Model
	Walk Walk
	// Bytes is the memory that one sampler of either takes, beyond a sample's.
	Bytes int64
	// KeepsNodes says that a node with an edge has one in every sample. LosesNodes
	// says that it may not, though the fit has counted on that.
	KeepsNodes, LosesNodes bool
	// Listed says that the samples are drawn given that no node is isolated, and given nothing else.
	Listed bool

	// NewScore returns a Score for one goroutine, which gives Scores numbers.
	NewScore func() Score
	Scores   int

	// Closer says that the graph is still closer to the model than the samples are, so
	// that only a larger distance is evidence.
	Closer bool
	// Rules say what is done, a sentence each.
	Rules []string
}

// Score appends the gradient of a graph's log-likelihood at the fitted parameters.
// It serves in a regression, so any numbers will do of which the gradient is a linear
// function, such as an exponential family's sufficient statistics.
type Score func(dst []float64, g *graph.Graph) []float64

// FewUnseen is the expected number of isolated nodes below which a network that
// cannot list them is taken to have lost none: it rounds to 0.
const FewUnseen = 0.5

// Checksum sums up the parameters that a test would regress out, so that a file in which
// they were edited can be told from a fit. It is empty if there are none.
func Checksum(e Estimate) string {
	estimate, ok := e.(Correctable)
	if !ok {
		return ""
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, estimate.Regressed())))
}
