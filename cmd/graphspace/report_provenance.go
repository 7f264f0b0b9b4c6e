package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// inputName is the digest that is the same however and wherever a test is run.
const inputName = "The input as it was read, with any fit"

// incidental flags cannot change a result. A page is for sharing, so it does not
// tell where the test ran, or where its secret is.
var incidental = []string{"coordinator", "secret-file", "wait", "state", "threads", "json", "report", "plot", "values", "tested-blocks"}

// typedProvenance is that of a command that read these files, the graph's first.
func typedProvenance(cmd *cobra.Command, files []string, in shard.Input) (report.Provenance, error) {
	words := []string{"graphspace", cmd.Name(), files[0]}
	if files[0] != "-" && strings.HasPrefix(files[0], "-") {
		words[2] = "./" + files[0]
	}
	// The arguments are read again, since a flag's value need not print as it was typed.
	typed := pflag.NewFlagSet("", pflag.ContinueOnError)
	typed.AddFlagSet(cmd.Flags())
	err := typed.ParseAll(os.Args[1:], func(flag *pflag.Flag, value string) error {
		switch name := "--" + flag.Name; {
		case slices.Contains(incidental, flag.Name):
		case flag.NoOptDefVal == "":
			words = append(words, name, value)
		case flag.NoOptDefVal == value:
			words = append(words, name)
		default:
			words = append(words, name+"="+value)
		}
		return nil
	})
	if seed := cmd.Flags().Lookup("seed"); !seed.Changed {
		words = append(words, "--seed", seed.DefValue)
	}
	from := report.Provenance{Subject: files[0], Command: shellLine(words), Version: releaseName()}
	if from.Subject == "-" {
		from.Subject = "standard input"
	}
	for _, path := range files {
		if sum, ok := fileDigest(path); ok && path != "-" {
			from.Digests = append(from.Digests, report.Digest{Name: path, Sum: sum})
		}
	}
	sum, unread := wire.Digest(in)
	from.Digests = append(from.Digests, report.Digest{Name: inputName, Sum: sum})
	return from, errors.Join(err, unread)
}

// fileDigest is not ok for a pipe, which cannot be read twice.
func fileDigest(path string) (sum string, ok bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer func() { _ = file.Close() }() // only read
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err == nil
}

// storedJob is what a job directory knows of how its test was stated.
type storedJob struct {
	name, digest string
	settings     shard.Settings
	given        *pb.Given // nil if the input is gone
}

func (j storedJob) provenance(r *gof.Result) report.Provenance {
	words := []string{"graphspace", "test", "GRAPH"}
	add := func(needed bool, more ...string) {
		if needed {
			words = append(words, more...)
		}
	}
	s, g := j.settings, r.Graph
	if j.given.GetModel() {
		s.Model = "MODEL_FILE"
	}
	add(g.Space.Directed, "--directed")
	add(!g.Space.Directed, "--undirected")
	add(!g.Space.Multi, "--simple")
	add(g.Space.Multi && g.Edges == int64(g.Pairs), "--multi") // parallel edges speak for themselves
	add(g.Space.Loops, "--loops")
	add(!g.Space.Loops, "--no-loops")
	add(g.Bipartite, "--bipartite")
	add(j.given.GetWindow() > 0, "--window", strconv.FormatFloat(j.given.GetWindow(), 'f', -1, 64))
	add(j.given.GetAttributes(), "--nodes", "NODES")
	add(j.given.GetBlocks(), "--blocks", "BLOCKS")
	add(true, "--model", s.Model, "--stat", strings.Join(s.Statistics, ","))
	for name, value := range s.Fitting.All() {
		add(true, "--"+name, value)
	}
	add(s.Refit, "--refit")
	add(s.Method == shard.MonteCarlo, "--method", "monte-carlo")
	// --references sets both counts, so two that differ were both defaults.
	references := max(s.References, s.Panel)
	add(references > 0 && (s.References == s.Panel || min(s.References, s.Panel) == 0), "--references", strconv.Itoa(references))
	tail := map[gof.Tail]string{gof.Both: "both", gof.Greater: "greater", gof.Less: "less"}[r.Tail]
	add(tail != "", "--tail", tail)
	add(true, "--samples", strconv.Itoa(r.Samples), "--alpha", fmt.Sprint(r.Alpha), "--seed", fmt.Sprint(r.Seed))
	return report.Provenance{
		Subject: j.name, Command: shellLine(words), Rebuilt: true, Version: releaseName(), Digests: []report.Digest{{Name: inputName, Sum: j.digest}},
	}
}

var bareWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// shellLine quotes the words so that a POSIX shell reads them back as they are.
func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case bareWord.MatchString(word):
			quoted[i] = word
		case figure.Printable(word) == word:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		default:
			quoted[i] = "$'" + escapeBytes(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func escapeBytes(word string) string {
	var out strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}
