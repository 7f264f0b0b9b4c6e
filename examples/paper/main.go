// Paper reruns the experiments of Duvivier, Cazabet and Robardet, "Graph space"
// (arXiv:2106.13587). It prints its tables as Markdown, and draws its figures.
// docs/paper.md discusses the outcome.
//
//	go run ./examples/paper [-o DIR] [-format svg|pdf|png] [-seed N]
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

func main() {
	log.SetFlags(0)
	r := rerun{out: os.Stdout, most: 100}
	flag.StringVar(&r.dir, "o", "paper-figures", "the directory for the figures")
	flag.Uint64Var(&r.seed, "seed", 1, "the seed of every experiment")
	format := flag.String("format", "svg", "the figures' format: svg, pdf or png")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q; name the directory with -o", flag.Arg(0))
	}
	var err error
	if r.format, err = figure.FormatOf("figure." + *format); err == nil {
		err = r.all(context.Background())
	}
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("The figures are in %s.", r.dir)
}

// rerun is one run of all the experiments.
type rerun struct {
	out    io.Writer
	dir    string
	format figure.Format
	seed   uint64
	most   int // graphs from any one model; the paper takes up to 100
	drawn  int // the seeds handed out
}

func (r *rerun) all(ctx context.Context) error {
	if err := os.MkdirAll(r.dir, 0o755); err != nil {
		return err
	}
	for _, experiment := range []func(context.Context) error{r.figure2, r.figure3, r.convergence, r.figures4To6, r.figure7, r.figure8} {
		if err := experiment(ctx); err != nil {
			return err
		}
	}
	return nil
}

// nextSeed keeps the experiments independent of each other.
func (r *rerun) nextSeed() uint64 {
	r.drawn++
	rng := random.For(r.seed, random.Output, r.drawn)
	return rng.Below(gof.MaxSeed / 2)
}

// measure draws so many graphs from the source, on all cores, and returns what
// the function finds on each. The seed that it is given is the graph's own.
func measure[T any](ctx context.Context, r *rerun, source *model.Spec, count int, f func(net *graph.Network, seed uint64) (T, error)) ([]T, error) {
	found, seed := make([]T, min(count, r.most)), r.nextSeed()
	return found, gof.Sample(ctx, source, len(found), gof.Options{Seed: seed}, func(i int, net *graph.Network) (err error) {
		found[i], err = f(net, seed+uint64(i))
		return err
	})
}

// table prints a title and the headings of the rows that follow.
func (r *rerun) table(title string, headings ...string) {
	fmt.Fprintf(r.out, "\n## %s\n\n", title)
	r.row("%s", strings.Join(headings, " | "))
	fmt.Fprintln(r.out, strings.Join(slices.Repeat([]string{"|"}, len(headings)+1), "---"))
}

func (r *rerun) row(format string, cells ...any) { fmt.Fprintf(r.out, "| "+format+" |\n", cells...) }

func (r *rerun) save(name string, f figure.Figure) error {
	var image bytes.Buffer
	if err := f.Write(&image, r.format); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.dir, name+"."+string(r.format)), image.Bytes(), 0o644)
}
